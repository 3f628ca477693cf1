"""The installed packages against the lock, by their own records."""

from __future__ import annotations

from resolver.commands.verify.selection import Selection
from resolver.findings import join_words
from resolver.machine.prefix.drift import list_differences
from resolver.probe import judge
from resolver.probe.results import Stage, error, make_stage, skip_stage, warning


def compare_with_lock(subject: Selection) -> Stage:
    if subject.prefix.is_unfinished:
        return make_stage("packages", "", [error("unfinished", "the last sync was cut short", judge.SYNC)])
    lock = subject.lock
    if lock is None:
        return skip_stage("packages", "there is no lock")
    found = list_differences(subject.prefix, lock)
    problems = [
        error(
            "wrong-version",
            f"{difference.name} is {difference.found}, and the lock has {difference.wanted}",
            judge.SYNC,
        )
        for difference in found
        if difference.found and difference.wanted
    ]
    if missing := [difference.name for difference in found if not difference.found]:
        problems.append(error("missing-package", f"not installed: {join_words(missing)}", judge.SYNC))
    if strays := [f"{difference.name} {difference.found}" for difference in found if not difference.wanted]:
        problems.append(warning("stray", f"not in the lock: {join_words(strays)}", "`envresolve sync` removes them."))
    more = f", and {len(strays)} more" if strays else ""
    return make_stage("packages", f"all {len(lock.packages) + len(lock.conda)} of the lock{more}", problems)
