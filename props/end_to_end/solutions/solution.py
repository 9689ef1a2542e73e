"""A right solution in contest style. The tests plant mistakes in it by replacing text."""
from collections import deque


def turn(board, r, c, times):
    new = [row[:] for row in board]
    for _ in range(times):
        square = [row[c:c + 3] for row in new[r:r + 3]]
        for i, row in enumerate(zip(*square[::-1])):
            new[r + i][c:c + 3] = row
    return new


def relics(board):
    seen, found = set(), []
    for start in [(r, c) for r in range(5) for c in range(5)]:
        if start in seen:
            continue
        seen.add(start)
        group = [start]
        for r, c in group:
            for y, x in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
                if 0 <= y < 5 and 0 <= x < 5 and (y, x) not in seen and board[y][x] == board[r][c]:
                    seen.add((y, x))
                    group.append((y, x))
        if len(group) >= 3:
            found += group
    return found


def main():
    k, _ = map(int, input().split())
    board = [list(map(int, input().split())) for _ in range(5)]
    wall = deque(map(int, input().split()))
    scores = []
    for _ in range(k):
        moves = [(t, r, c) for t in (1, 2, 3) for r in range(3) for c in range(3)]
        moves.sort(key=lambda m: (-len(relics(turn(board, m[1], m[2], m[0]))), m[0], m[2], m[1]))
        times, r, c = moves[0]
        board = turn(board, r, c, times)
        score = 0
        while holes := relics(board):
            score += len(holes)
            for y, x in sorted(holes, key=lambda p: (p[1], -p[0])):
                board[y][x] = wall.popleft()
        if score == 0:
            break
        scores.append(score)
    print(*scores)


main()
