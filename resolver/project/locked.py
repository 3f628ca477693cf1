"""The lock that a command works from, and writing a file that is made from it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from resolver.files import write_all
from resolver.findings import Finding, InvalidInput, error, join_words, warning
from resolver.lock import SUFFIX, Lock, read_lock
from resolver.matrix.loading import load_knowledge
from resolver.project.workspace import Workspace, claim
from resolver.spec.reader import read_spec


@dataclass(frozen=True)
class OpenLock:
    lock: Lock
    path: Path
    #: The spec, or the lock if that was named instead.
    named: Path
    #: A warning where the spec has changed since.
    findings: tuple[Finding, ...]


def open_lock(workspace: Workspace) -> OpenLock:
    """Return the workspace's lock, or raise InvalidInput. Its `spec` may also name the lock itself."""
    named = workspace.spec
    if named.name.endswith(SUFFIX):
        return OpenLock(read_lock(named), named, named, ())
    lock = workspace.read_lock()
    if lock is None:
        finding = error("no-lock", "there is no lock", f"Run `envresolve lock {named}` first.")
        raise InvalidInput(finding.at(str(workspace.lock)))
    return OpenLock(lock, workspace.lock, named, _warn_if_stale(named, lock))


def write_derived(locked: OpenLock, to: Path, text: str, force: bool) -> None:
    """Write a file for `-o`, which replaces only what was generated from the same spec."""
    instead = "Give `-o` another name."
    if to.exists() and any(path.exists() and to.samefile(path) for path in (locked.named, locked.path)):
        raise InvalidInput(error("not-ours", "it is the spec or its lock", instead).at(str(to)))
    claim(to, {locked.lock.owner}, force, instead)
    write_all({to: text.encode()})


def _warn_if_stale(path: Path, lock: Lock) -> tuple[Finding, ...]:
    if not path.exists():
        return ()
    try:
        changed = lock.changed_keys(read_spec(path, load_knowledge()).to_json())
        cause = changed and f"the spec's {join_words(f'`{key}`' for key in changed)} changed since it was locked"
    except InvalidInput:
        cause = "the spec no longer reads"
    finding = warning("stale-lock", f"{cause}; the lock is used as it is", "Run `envresolve lock`.")
    return (finding.at(str(path)),) if cause else ()
