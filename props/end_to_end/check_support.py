"""Changes to solutions/solution.c that several tests make."""
ROW_FIRST = ("r = place % 3, c = place / 3", "r = place / 3, c = place % 3")
PER_LINE = ('"%d ", score', '"%d\\n", score')


def at_start(code):
    return ("int k, m;", f"int k, m; {code}")
