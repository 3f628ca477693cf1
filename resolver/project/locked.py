"""The lock that a command works from, and writing a file that is made from it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from resolver.files import write_all
from resolver.findings import Finding, InvalidInput, error, listed, warning
from resolver.lock import SUFFIX, Lock, read_lock
from resolver.matrix.loading import load
from resolver.project.workspace import Workspace, claim
from resolver.spec.reader import read_spec


@dataclass(frozen=True)
class Locked:
    lock: Lock
    path: Path
    #: The spec, or the lock if that was named instead.
    named: Path
    #: A warning where the spec has changed since.
    findings: tuple[Finding, ...]


def open_lock(workspace: Workspace) -> Locked:
    """The workspace's `spec` may also be the lock itself."""
    named = workspace.spec
    if named.name.endswith(SUFFIX):
        return Locked(read_lock(named), named, named, ())
    lock = workspace.read()
    if lock is None:
        finding = error("no-lock", "there is no lock", f"Run `envresolve lock {named}` first.")
        raise InvalidInput(finding.at(str(workspace.lock)))
    return Locked(lock, workspace.lock, named, _staleness(named, lock))


def write_derived(locked: Locked, to: Path, text: str, force: bool) -> None:
    """For `-o`, which replaces only what was generated from the same spec."""
    instead = "Give `-o` another name."
    if to.exists() and any(path.exists() and to.samefile(path) for path in (locked.named, locked.path)):
        raise InvalidInput(error("not-ours", "it is the spec or its lock", instead).at(str(to)))
    claim(to, {locked.lock.owner}, force, instead)
    write_all({to: text.encode()})


def _staleness(path: Path, lock: Lock) -> tuple[Finding, ...]:
    if not path.exists():
        return ()
    try:
        changed = lock.changed_keys(read_spec(path, load()).to_json())
        cause = changed and f"the spec's {listed(f'`{key}`' for key in changed)} changed since it was locked"
    except InvalidInput:
        cause = "the spec no longer reads"
    finding = warning("stale-lock", f"{cause}; the lock is used as it is", "Run `envresolve lock`.")
    return (finding.at(str(path)),) if cause else ()
