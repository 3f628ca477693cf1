"""The lock that a command works from, and writing a file that is made from it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from resolver.findings import Finding, InvalidInput, error, warning
from resolver.lock import SUFFIX, Lock
from resolver.lock.file import Locks, read_locks
from resolver.lock.groups import select_groups
from resolver.matrix.loading import load_knowledge
from resolver.project.staleness import describe_changes, list_changed_keys
from resolver.project.workspace import Workspace, claim
from resolver.selection import find_asked, select_one
from resolver.spec.reader import read_specs


@dataclass(frozen=True)
class OpenLock:
    lock: Lock
    path: Path
    #: The spec, or the lock if that was named instead.
    named: Path
    #: A warning where the spec has changed since, and a note where the host chose the target.
    findings: tuple[Finding, ...]

    def with_groups(self, groups: Collection[str]) -> OpenLock:
        return replace(self, lock=select_groups(self.lock, groups))


def open_lock(workspace: Workspace, target: str | None = None, by_host: bool = False) -> OpenLock:
    """Return one target's lock with all of its groups, or raise InvalidInput.

    With `by_host`, this machine chooses the target where none is asked for.
    """
    locks, path, findings = open_locks(workspace)
    if by_host:
        lock, told = choose_here(locks, target)
        return OpenLock(lock, path, workspace.spec, (*findings, *told))
    return OpenLock(select_one(locks, target), path, workspace.spec, findings)


def open_locks(workspace: Workspace) -> tuple[Locks, Path, tuple[Finding, ...]]:
    """Return the locks, their file, and a warning if they are stale. The workspace's `spec` may name that file."""
    named = workspace.spec
    if named.name.endswith(SUFFIX):
        return read_locks(named), named, ()
    locks = workspace.read_locks()
    if not locks:
        finding = error("no-lock", "there is no lock", f"Run `envresolve lock {named}` first.")
        raise InvalidInput(finding.at(str(workspace.lock)))
    return locks, workspace.lock, _warn_if_stale(named, locks)


def choose_here(locks: Locks, target: str | None) -> tuple[Lock, list[Finding]]:
    """Return the lock of the target that is asked for, or else of the one that fits this machine, with the reason."""
    if (asked := find_asked(locks, target)) in locks:
        return locks[asked], []
    from resolver.project.host_target import choose_for_host

    lock, why = choose_for_host(locks, load_knowledge())
    return lock, [why]


def claim_derived(locked: OpenLock, to: Path, force: bool) -> None:
    """Raise InvalidInput unless `-o` may write the file. It replaces only what was generated from the same spec."""
    instead = "Give `-o` another name."
    if to.exists() and any(path.exists() and to.samefile(path) for path in (locked.named, locked.path)):
        raise InvalidInput(error("not-ours", "it is the spec or its lock", instead).at(str(to)))
    claim(to, {locked.lock.owner}, force, instead)


def _warn_if_stale(path: Path, locks: Locks) -> tuple[Finding, ...]:
    if not path.exists():
        return ()
    try:
        changed = list_changed_keys(read_specs(path, load_knowledge()), locks)
        cause = changed and f"{describe_changes(changed)} since it was locked"
    except InvalidInput as failure:
        cause = f"the spec no longer reads ({failure.findings[0].message})"
    finding = warning("stale-lock", f"{cause}; the lock is used as it is", "Run `envresolve lock`.")
    return (finding.at(str(path)),) if cause else ()
