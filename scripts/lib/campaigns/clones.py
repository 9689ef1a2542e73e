"""An engine with a build command has the name of its repository's folder. So when a campaign is
used from a clone of another name, its findings take that name. Their ids stay."""
from dataclasses import replace

from lib.campaigns import copies
from lib.campaigns.cases import Case
from lib.campaigns.findings import Finding
from lib.campaigns.settings import Settings
from lib.engines import Engine
from lib.revisions import ask_git, subject_of, without_changes


def is_clone_of(old: Engine, commits: list[str]) -> bool:
    """Another repository's engine would pass the findings, and so mark them fixed. A shallow clone
    may lack their commits."""
    if any(subject_of(without_changes(commit)) is not None for commit in commits):
        return True
    return not old.path.exists() and ask_git("rev-parse", "--is-shallow-repository") == "true"


def renamed(built: Engine | None, case: Case, commits: list[str]) -> Case:
    """`commits` are some that its engine's repository had."""
    own = case.conditions
    if not built or not own.build:
        return case
    old, new = own.engines[-1], built.name
    if old.name == new or not is_clone_of(old, commits):
        return case

    def name(text: str) -> str:
        return new if text == old.name else text

    return replace(
        case, signature=replace(case.signature, subject=name(case.signature.subject)),
        conditions=replace(own, subject=name(own.subject), directory=str(built.path)),
        digests={name(key): digest for key, digest in case.digests.items()},
    )


def follow(settings: Settings, finding: Finding) -> bool:
    """Whether the finding changed. It is not saved."""
    built, commits = settings.built_engine, [finding.life.fails_on, *finding.life.clean_commits]
    cases = [renamed(built, case, [case.origin.commit, *commits]) for case in finding.cases]
    if not built or cases == finding.cases:
        return False
    kept = [
        copies.make_of_builds(settings.kept / copy, settings.kept, built.name)
        if copies.engine_in(copy, settings.kept).build and copies.is_unchanged(copy, settings.kept)
        else copy
        for copy in finding.life.kept
    ]
    finding.cases, finding.life = cases, replace(finding.life, kept=kept)
    return True
