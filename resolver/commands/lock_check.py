"""`lock --check`: whether the lock and its output are what the spec asks for."""

from __future__ import annotations

from pathlib import Path

from resolver.findings import Refusal, error
from resolver.lock.file import Locks
from resolver.project.outputs import read_output, render_outputs
from resolver.project.renewal import check_recipes
from resolver.project.staleness import read_current_locks
from resolver.project.workspace import Workspace
from resolver.spec.reader import Specs


def check_lock(specs: Specs, workspace: Workspace) -> Locks:
    """Return the locks if they and their outputs are current, and else raise Refusal."""
    locks = read_current_locks(specs, workspace)
    for lock in locks.values():
        for path, text in render_outputs(lock, workspace).items():
            _compare(path, text, f"Run `envresolve lock {workspace.spec}`.")
    check_recipes(workspace, locks)
    return locks


def _compare(output: Path, wanted: str, hint: str) -> None:
    found = read_output(output)
    if found is None:
        raise Refusal(error("stale-output", "the output is missing or unreadable", hint).at(str(output)))
    if found != wanted:
        pairs = zip([*found.split("\n"), None], [*wanted.split("\n"), None], strict=False)
        line = next(number for number, (one, other) in enumerate(pairs, 1) if one != other)
        message = "the output differs from its lock; one of them was edited"
        raise Refusal(
            error("stale-output", message, f"Make the change in the spec instead. {hint}").at(str(output), line)
        )
