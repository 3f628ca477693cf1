"""The part of a lock that is installed: all but the groups that are not asked for."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from packaging.utils import canonicalize_name

from resolver.findings import InvalidInput, error, join_words
from resolver.lock import Lock, read_name
from resolver.lock.pip import PipPin
from resolver.reach import find_reachable


def select_groups(lock: Lock, groups: Collection[str] = (), installed: Collection[str] = ()) -> Lock:
    """Return the lock with these groups and no other. Raise InvalidInput for a group that it lacks.

    The packages in `installed` stay in it too, with what they need, whichever group they are of.
    """
    asked = parse_groups(lock, groups)
    if not lock.groups:
        return lock
    needs = {pin.name: list(pin.dependencies) for pin in lock.conda if pin.groups}
    for pin in lock.packages:
        if pin.groups:
            needs.setdefault(pin.name, []).extend(pin.dependencies)
    staying = find_reachable(needs.keys() & installed, needs)

    conda = tuple(pin for pin in lock.conda if not pin.groups or asked & {*pin.groups} or pin.name in staying)
    pins = [pin for pin in lock.packages if not pin.groups or asked & {*pin.groups} or pin.name in staying]
    names = {pin.name for pin in pins}
    present = {*names, *(name for pin in conda for name in (pin.name, *pin.provides))}
    named = {
        line for group, lines in lock.groups.items() for line in lines if group in asked or read_name(line) in present
    }
    return replace(
        lock,
        spec={**lock.spec, "packages": sorted(named.union(lock.spec["packages"]))},
        packages=tuple(_drop_absent(pin, names) for pin in pins),
        conda=conda,
        chosen_groups=tuple(sorted(asked)),
    )


def parse_groups(lock: Lock, groups: Collection[str]) -> set[str]:
    """Return the groups' names as the lock has them, or raise InvalidInput."""
    for typed in groups:
        if canonicalize_name(typed) not in lock.groups:
            has = f"only {join_words(lock.groups)}" if lock.groups else "as the lock has no groups"
            hint = f"Use {join_words(lock.groups, 'or')}." if lock.groups else "Add it under `groups`, and lock again."
            raise InvalidInput(error("unknown-group", f"--group: there is no group `{typed}`, {has}", hint))
    return set(map(canonicalize_name, groups))


def _drop_absent(pin: PipPin, names: set[str]) -> PipPin:
    """Return the pin without the needs that only a group's extras give it. pip would look for those."""
    if names.issuperset(pin.dependencies):
        return pin
    return replace(pin, dependencies=tuple(name for name in pin.dependencies if name in names), extras=())
