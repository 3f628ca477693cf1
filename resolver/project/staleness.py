"""Whether a lock is what its spec asks for."""

from __future__ import annotations

from resolver.findings import Refusal, error, join_words
from resolver.lock.file import Locks
from resolver.project.workspace import Workspace
from resolver.spec.reader import Specs


def list_changed_keys(specs: Specs, locks: Locks) -> list[str]:
    changed = {key for name in specs.keys() & locks.keys() for key in locks[name].changed_keys(specs[name].to_json())}
    return sorted(changed if specs.keys() == locks.keys() else {*changed, "targets"})


def describe_changes(keys: list[str]) -> str:
    return f"the spec's {join_words(f'`{key}`' for key in keys)} changed"


def read_current_locks(specs: Specs, workspace: Workspace) -> Locks:
    """Return the locks if they are current, and else raise Refusal. Neither an index nor the host is asked."""
    hint = f"Run `envresolve lock {workspace.spec}`."
    locks = workspace.read_locks()
    if not locks:
        raise Refusal(error("no-lock", "the lock does not exist", hint).at(str(workspace.lock)))
    if changed := list_changed_keys(specs, locks):
        line = min((spec.lines[key] for spec in specs.values() for key in changed if key in spec.lines), default=None)
        finding = error("stale-lock", f"the lock is stale: {describe_changes(changed)}", hint)
        raise Refusal(finding.at(str(workspace.spec), line))
    return locks
