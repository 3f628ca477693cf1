"""`why`: who needs a locked package, and what holds it below its newest release."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver.commands.why.needs import Needer, Standing, find_pin, list_names, list_needers, list_roots
from resolver.commands.why.newest import Newest, NewestFinder
from resolver.findings import Failure, Finding, Refusal, error, format_targets, suggest_spelling, warning
from resolver.index.client import IndexClient
from resolver.lock.file import Locks
from resolver.matrix.loading import Knowledge
from resolver.plan.settings import LockSettings
from resolver.selection import ByTarget, select_asked


@dataclass(frozen=True)
class Account:
    """What is to be said of a package on one target."""

    version: str
    #: The groups that alone need it.
    groups: tuple[str, ...]
    needed_by: tuple[Needer, ...]
    #: The spec's packages that bring it, however indirectly.
    brought_by: tuple[str, ...]
    #: None where that could not be asked.
    newest: str | None
    is_newest: bool
    held_by: tuple[str, ...]


def explain_package(
    typed: str, locks: Locks, home: Path, target: str | None, known: Knowledge, settings: LockSettings
) -> tuple[ByTarget[Account], list[Finding]]:
    """Return an account for each target that is asked for and has the package. Raise Refusal if none has.

    `home` is the spec's folder.
    """
    name, asked = canonicalize_name(typed), select_asked(locks, target)
    standings = {own: Standing(lock, pin) for own, lock in locks.items() if (pin := find_pin(lock, name))}
    if standings.keys().isdisjoint(asked):
        hint = suggest_spelling(name, sorted({each for lock in asked.values() for each in list_names(lock)}))
        if standings:
            hint = f"It is on {format_targets(standings)}."
        raise Refusal(error("unknown-package", f"`{typed}` is not in the lock", hint))
    found, findings = _ask_indexes(standings, home, known, settings)
    accounts = {own: _make_account(standing, found.get(own)) for own, standing in standings.items()}
    return {own: _add_sharing(accounts[own], accounts) for own in asked if own in accounts}, findings


def _ask_indexes(
    standings: ByTarget[Standing], home: Path, known: Knowledge, settings: LockSettings
) -> tuple[Mapping[str | None, Newest], list[Finding]]:
    def ask(settings: LockSettings) -> dict[str | None, Newest]:
        with closing(IndexClient(settings.addresses, settings.cache, settings.offline, settings.progress)) as client:
            return {
                own: NewestFinder(standing, home, known, settings, client).find() for own, standing in standings.items()
            }

    settings = settings.with_indexes_of(standing.lock for standing in standings.values())
    try:
        return ask(settings), []
    except Failure as failure:
        cause = failure.findings[0].message
    with contextlib.suppress(Failure):
        return ask(replace(settings, offline=True)), [warning("not-asked", f"the cache is used, as {cause}")]
    return {}, [warning("not-asked", f"its newest release is unknown, as {cause}")]


def _make_account(standing: Standing, newest: Newest | None) -> Account:
    needers = list_needers(standing, newest.requirements if newest else {})
    version = newest.version if newest else None
    return Account(
        standing.pin.version,
        standing.pin.groups,
        tuple(needers),
        tuple(list_roots(standing)),
        None if version is None else str(version),
        version is not None and version <= standing.release,
        tuple(dict.fromkeys(_list_holders(standing, newest))),
    )


def _list_holders(standing: Standing, newest: Newest | None) -> Iterator[str]:
    if newest and newest.version and newest.version <= standing.release:
        return
    for where, requirement in standing.list_spec_lines():
        if newest and newest.version:
            holds = not requirement.specifier.contains(newest.version, prereleases=True)
        else:
            holds = any(part.operator not in (">", ">=", "!=") for part in requirement.specifier)
        if holds:
            yield f"{where} has {requirement}"
    yield from newest.causes if newest else ()


def _add_sharing(account: Account, accounts: ByTarget[Account]) -> Account:
    """Add what holds the package on the other targets with which it shares its version."""
    if account.is_newest:
        return account
    holders: dict[str, list[str | None]] = {}
    for name, other in accounts.items():
        if other.version.partition("+")[0] == account.version.partition("+")[0]:
            for cause in ["there is no newer one"] if other.is_newest else other.held_by:
                holders.setdefault(cause, []).append(name)
    shared = [
        f"on {format_targets(names)}, {cause}" for cause, names in holders.items() if cause not in account.held_by
    ]
    return replace(account, held_by=(*account.held_by, *shared))
