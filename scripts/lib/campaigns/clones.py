"""An engine with a build command is known by its repository. When a campaign is used from another
clone, its findings move there, and take the name of that folder. Their ids stay."""
from dataclasses import replace
from pathlib import Path

from lib.campaigns import copies
from lib.campaigns.cases import Case
from lib.campaigns.findings import Finding
from lib.campaigns.settings import FIRST_COMMIT
from lib.campaigns.store import Store
from lib.project import repository_here
from lib.revisions import find_commit, is_shallow, without_changes


def is_clone(here: Path, original: Path, commits: list[str]) -> bool:
    """Another repository's engine would pass the findings, and so mark them fixed. A shallow clone
    may lack all of the original's `commits`, so there the name decides."""
    if any(find_commit(without_changes(each), at=here) for each in commits):
        return True
    return is_shallow(here) and here.name == original.name


def moved_here(case: Case, *commits: str) -> Case:
    """`commits` are some more that its engine's repository had."""
    own, here = case.conditions, repository_here()
    if not own.build or not here or (original := Path(own.directory)) == here:
        return case
    if not is_clone(here, original, [case.digests.get(FIRST_COMMIT, ""), *commits]):
        return case
    names = {original.name: here.name}
    subject = case.signature.subject
    return replace(
        case, signature=replace(case.signature, subject=names.get(subject, subject)),
        conditions=replace(own, subject=names.get(own.subject, own.subject), directory=str(here)),
        digests={names.get(key, key): digest for key, digest in case.digests.items()},
    )


def follow(finding: Finding, kept: Path) -> bool:
    """Whether the finding changed. It is not saved."""
    commits = finding.life.fails_on, *finding.life.clean_commits
    cases = [moved_here(case, case.origin.commit, *commits) for case in finding.cases]
    if not (here := repository_here()) or cases == finding.cases:
        return False
    renamed = [
        copies.make_of_builds(kept / copy, kept, here.name)
        if copies.engine_in(copy, kept).build and copies.is_unchanged(copy, kept) else copy
        for copy in finding.life.kept
    ]
    finding.cases, finding.life = cases, replace(finding.life, kept=renamed)
    return True


def follow_all(store: Store) -> None:
    for finding in store.findings():
        if follow(finding, store.kept):
            finding.save()
