"""`lock --check`: whether the lock and its output are what the spec asks for."""

from __future__ import annotations

from pathlib import Path

from resolver.files import read_if_text
from resolver.findings import Refusal, error, join_words
from resolver.lock import Lock
from resolver.project.outputs import render_later_files
from resolver.project.workspace import Workspace
from resolver.spec.model import Spec
from resolver.writers.output import render_output


def check_lock(spec: Spec, workspace: Workspace) -> Lock:
    """Return the lock if it is current, and else raise Refusal. Neither an index nor the host is asked."""
    hint = f"Run `envresolve lock {workspace.spec}`."
    lock = workspace.read_lock()
    if lock is None:
        raise Refusal(error("no-lock", "the lock does not exist", hint).at(str(workspace.lock)))
    if changed := lock.changed_keys(spec.to_json()):
        message = f"the lock is stale: the spec's {join_words(f'`{key}`' for key in changed)} changed"
        line = min((spec.lines[key] for key in changed if key in spec.lines), default=None)
        raise Refusal(error("stale-lock", message, hint).at(spec.file, line))
    for path, text in render_outputs(lock, workspace).items():
        _compare(path, text, hint)
    return lock


def render_outputs(lock: Lock, workspace: Workspace) -> dict[Path, str]:
    output = workspace.locate_output(lock.spec)
    return {output: render_output(lock), **render_later_files(lock, output)}


def _compare(output: Path, wanted: str, hint: str) -> None:
    found = read_if_text(output)
    if found is None:
        raise Refusal(error("stale-output", "the output is missing or unreadable", hint).at(str(output)))
    if found != wanted:
        pairs = zip([*found.split("\n"), None], [*wanted.split("\n"), None], strict=False)
        line = next(number for number, (one, other) in enumerate(pairs, 1) if one != other)
        message = "the output differs from its lock; one of them was edited"
        raise Refusal(
            error("stale-output", message, f"Make the change in the spec instead. {hint}").at(str(output), line)
        )
