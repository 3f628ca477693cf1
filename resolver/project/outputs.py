"""The requirements files of the install steps after the first, which lie beside a spec's output."""

from __future__ import annotations

from pathlib import Path

from resolver.files import read_if_text
from resolver.findings import Outage, error
from resolver.lock import Lock
from resolver.lock.steps import split_into_steps
from resolver.project.workspace import claim
from resolver.writers import requirements


def render_later_files(lock: Lock, output: Path) -> dict[Path, str]:
    return {
        requirements.locate_step_file(output, step): requirements.render(lock, step)
        for step in split_into_steps(lock)[1:]
    }


def claim_later_files(lock: Lock, output: Path, owners: set[str], force: bool) -> dict[Path, str]:
    """Return the later steps' files, or raise InvalidInput if writing them would replace someone else's."""
    texts = render_later_files(lock, output)
    for path in texts:
        claim(path, owners, force, "Set `output` in the spec to give these files another stem.")
    return texts


def remove_obsolete(previous: Lock | None, new: Lock, output: Path) -> None:
    """Remove the file of each step that is gone, unless the user has edited it."""
    wanted = render_later_files(new, output)
    for path, text in render_later_files(previous, output).items() if previous else ():
        if path not in wanted and read_if_text(path) == text:
            try:
                path.unlink()
            except OSError as cause:
                message = f"it is out of date, and cannot be removed: {cause.strerror}"
                raise Outage(error("write-failed", message).at(str(path))) from cause
