"""Makes small edits to solver/, in a copy, and reports each one that the tests do not notice.

An interrupted run carries on where it stopped. Exit status: 0 no survivor, 1 a survivor, 2 could
not do the job. See docs/mutation.md.
"""
import argparse
import json
import os
import re
import tempfile
from pathlib import Path

from lib.arguments import at_least
from lib.children import ROOT, call_script
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG
from lib.mutation import equivalents
from lib.mutation.builds import KILLED, PASSED, UNVIABLE
from lib.mutation.mutants import Mutant, mutants_in
from lib.mutation.trials import copy_tree, find_fates
from lib.revisions import commit_of, git
from lib.terminal import note, printable

Listed = dict[Mutant, equivalents.Equivalent]


def part_of_whole(text: str) -> tuple[int, int]:
    match = re.fullmatch("([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N, such as 2/3")
    return int(match[1]), int(match[2])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/mutate", description=__doc__)
    add = parser.add_argument
    add("--sample", type=at_least(1), metavar="N", help="stop after N mutants that compile")
    add("--seed", type=at_least(0), default=1, metavar="S", help="picks the sample (default 1)")
    add("--part", type=part_of_whole, metavar="K/N", help="only the Kth of N disjoint parts")
    add("--since", metavar="REV", help="only lines that differ from those of this revision")
    add(
        "--jobs", type=at_least(1), default=len(os.sched_getaffinity(0)), metavar="N",
        help="mutants at a time (default: one for each core)",
    )
    add("--list", action="store_true", help="print the mutants, and run nothing")
    add("--json", action="store_true", help="print the result as JSON")
    return parser.parse_args()


def changed_since(revision: str, mutants: list[Mutant]) -> list[Mutant]:
    commit = commit_of(revision)
    tracked = git("ls-files", "-z", "solver").split("\0")
    changed = set()
    for file in {mutant.file for mutant in mutants}:
        diff = git("diff", "--unified=0", "--no-ext-diff", "--no-color", commit, "--", file)
        for first, count in re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))?", diff, re.M):
            changed |= {(file, int(first) + i) for i in range(int(count or 1))}
    return [
        m for m in mutants
        if m.file not in tracked or any((m.file, line) in changed for line in m.line_numbers())
    ]


def described(mutant: Mutant) -> dict[str, object]:
    return {"file": mutant.file, "line": mutant.line_numbers()[0], "diff": mutant.diff()}


def report(fates: dict[Mutant, str | None], listed: Listed, as_json: bool) -> int:
    killed, passed, unviable = (
        sorted((m for m in fates if fates[m] == fate), key=lambda m: (m.file, m.start))
        for fate in (KILLED, PASSED, UNVIABLE)
    )
    for mutant in killed:
        if mutant in listed and listed[mutant].becomes:
            note(f"{equivalents.FILE} lists {mutant.name()}, but a test kills it.")
    survivors = [mutant for mutant in passed if mutant not in listed]
    counts = {
        "mutants": len(killed) + len(passed),
        "killed": len(killed),
        "equivalent": len(passed) - len(survivors),
        "unviable": len(unviable),
    }
    if as_json:
        print(json.dumps({"format": 1, **counts, "survivors": [*map(described, survivors)]}))
    else:
        for mutant in survivors:
            print(printable(f"Survived: {mutant.name()}\n{mutant.diff()}"))
        print(
            "{mutants} mutants: {killed} killed, {equivalent} equivalent, {} survived. "
            "{unviable} more did not compile.".format(len(survivors), **counts)
        )
        if survivors:
            print(f"Kill each survivor with a test, or list it in {equivalents.FILE}.")
    return FOUND_SOMETHING if survivors else NOTHING_WRONG


def main() -> int:
    arguments = parse_arguments()
    candidates = mutants_in(ROOT)
    listed: Listed = {}
    for entry in equivalents.read_equivalents(ROOT):
        if not (covered := [*filter(entry.covers, candidates)]):
            note(f"{equivalents.FILE} lists what is no mutant of {entry.file}: {entry.line}")
        listed.update(dict.fromkeys(covered, entry))
    if arguments.since is not None:
        candidates = changed_since(arguments.since, candidates)
    if arguments.part:
        part, parts = arguments.part
        candidates = [m for m in candidates if int.from_bytes(m.lot(0)) % parts == part - 1]
    if arguments.sample:
        candidates.sort(key=lambda mutant: mutant.lot(arguments.seed))

    if arguments.list:
        shown = candidates[: arguments.sample]
        if arguments.json:
            print(json.dumps({"format": 1, "candidates": [*map(described, shown)]}))
        else:
            for mutant in shown:
                print(printable("{}\n- {}\n+ {}".format(mutant.name(), *mutant.change())))
        return NOTHING_WRONG

    call_script("setup", "build", "fuzz")
    with tempfile.TemporaryDirectory(prefix="ruins-mutate-") as scratch:
        tree = Path(scratch) / "unmutated"
        copy_tree(tree)
        wanted = arguments.sample or len(candidates)
        fates = find_fates(tree, candidates, listed, wanted, arguments.jobs)
    return report(fates, listed, arguments.json)
