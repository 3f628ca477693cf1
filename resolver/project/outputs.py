"""The requirements files of the install steps after the first, which lie beside a spec's output."""

from __future__ import annotations

from pathlib import Path

from resolver.files import current_text
from resolver.findings import Outage, error
from resolver.lock import Lock
from resolver.lock.steps import steps
from resolver.project.workspace import claim
from resolver.writers import requirements


def later_files(lock: Lock, output: Path) -> dict[Path, str]:
    return {requirements.step_path(output, step): requirements.render(lock, step) for step in steps(lock)[1:]}


def claimed(lock: Lock, output: Path, owners: set[str], force: bool) -> dict[Path, str]:
    """The same, once it is sure that writing them replaces nobody else's file."""
    texts = later_files(lock, output)
    for path in texts:
        claim(path, owners, force, "Set `output` in the spec to give these files another stem.")
    return texts


def remove_spent(previous: Lock | None, new: Lock, output: Path) -> None:
    """The file of a step that is gone would install what the lock no longer has. An edited one is the user's."""
    wanted = later_files(new, output)
    for path, text in later_files(previous, output).items() if previous else ():
        if path not in wanted and current_text(path) == text:
            try:
                path.unlink()
            except OSError as cause:
                message = f"it is out of date, and cannot be removed: {cause.strerror}"
                raise Outage(error("write-failed", message).at(str(path))) from cause
