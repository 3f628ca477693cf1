"""The installed packages against the lock, by their own records."""

from __future__ import annotations

from resolver.commands.verify.selection import Subject
from resolver.findings import listed
from resolver.machine.prefix.drift import differences
from resolver.probe import judge
from resolver.probe.results import Stage, error, judged, skipped, warning


def against_lock(subject: Subject) -> Stage:
    if subject.prefix.is_unfinished:
        return judged("packages", "", [error("unfinished", "the last sync was cut short", judge.SYNC)])
    lock = subject.lock
    if lock is None:
        return skipped("packages", "there is no lock")
    found = differences(subject.prefix, lock)
    problems = [
        error("wrong-version", f"{each.name} is {each.found}, and the lock has {each.wanted}", judge.SYNC)
        for each in found
        if each.found and each.wanted
    ]
    if missing := [each.name for each in found if not each.found]:
        problems.append(error("missing-package", f"not installed: {listed(missing)}", judge.SYNC))
    if strays := [f"{each.name} {each.found}" for each in found if not each.wanted]:
        problems.append(warning("stray", f"not in the lock: {listed(strays)}", "`envresolve sync` removes them."))
    more = f", and {len(strays)} more" if strays else ""
    return judged("packages", f"all {len(lock.packages) + len(lock.conda)} of the lock{more}", problems)
