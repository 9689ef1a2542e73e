"""The runs of a campaign, a night each: what one did is what changed while it ran."""
from collections import Counter

from lib.campaigns import findings
from lib.campaigns.store import TARGETS, Store, now
from lib.files import Json

MOST_RUNS = 400
MOST_CLEAN_COMMITS = 5


def standing(store: Store) -> Json:
    return {
        "workers": store.totals(),
        "fixed": {each.record["id"]: each.is_fixed for each in findings.load_all(store)},
        "corpus": sum(store.corpus_sizes().values()),
        "branches": sum(file["covered"] for file in store.state.get("branches", {}).values()),
    }


def begin(store: Store, **details: object) -> None:
    """The last run joins the earlier ones, if it did any work."""
    last, earlier = store.state["last_run"], store.state.get("runs", [])
    refresh(store)
    last.pop("before", None)
    if last.get("workers"):
        earlier = [*earlier, last][-MOST_RUNS:]
    run: Json = {"began": now(), "state": "running", "error": None, "before": standing(store)}
    run.update(quiet=dict(last.get("quiet", {})), **details)
    store.state.update(runs=earlier, last_run=run)
    # An earlier release left no figures of its last run, but its commit is a start for bisection.
    store.state.setdefault("first_commit", last.get("commit"))


def refresh(store: Store) -> None:
    run = store.state["last_run"]
    if "before" not in run:
        return
    before, after = run["before"], standing(store)
    work = {
        worker: Counter(total) - Counter(before["workers"].get(worker, {}))
        for worker, total in after["workers"].items()
    }
    was_fixed = before["fixed"]
    run.update(
        workers={worker: done for worker, done in work.items() if done},
        new=[name for name, fixed in after["fixed"].items() if was_fixed.get(name, True) > fixed],
        fixed=[name for name, fixed in after["fixed"].items() if fixed > was_fixed.get(name, 0)],
        unfixed=sum(not fixed for fixed in after["fixed"].values()),
        **{key: after[key] for key in ("corpus", "branches")},
        **{f"{key}_gained": after[key] - before[key] for key in ("corpus", "branches")},
    )


def count_stall(store: Store) -> None:
    store.state["last_run"]["stalls"] = store.state["last_run"].get("stalls", 0) + 1


def count_slice(store: Store, worker: str, work: Json) -> None:
    """Counts the inputs that a fuzzer has tried since its last slice that reached anything new."""
    quiet = store.state["last_run"]["quiet"]
    if worker in TARGETS:
        quiet[worker] = 0 if work["new_features"] else quiet.get(worker, 0) + work["executions"]


def earlier_commits(store: Store) -> list[str]:
    """The latest first."""
    commits = [store.state.get("first_commit"), *(r["commit"] for r in store.state.get("runs", []))]
    return [commit for commit in dict.fromkeys(reversed(commits)) if commit][:MOST_CLEAN_COMMITS]
