"""Where the user's and the team's matrix files lie."""

from __future__ import annotations

import os
from pathlib import Path

from resolver.folders import data_folder, expanded

TEAM_FILE = "envresolve-matrix.yaml"


def updated_matrix() -> Path:
    """What `matrix update` writes."""
    return data_folder() / "matrix.yaml"


def team_matrices() -> list[Path]:
    """The first wins. Without the setting: the nearest file in the working folder, or above it in its repository."""
    if (named := os.environ.get("ENVRESOLVE_MATRIX")) is not None:
        return [expanded(each) for each in named.split(os.pathsep) if each]
    folders = [Path.cwd(), *Path.cwd().parents]
    root = next((number for number, folder in enumerate(folders) if is_there(folder / ".git")), 0)
    return [folder / TEAM_FILE for folder in folders[: root + 1] if is_there(folder / TEAM_FILE)][:1]


def is_there(path: Path) -> bool:
    """A broken link is there, and a file in a folder that cannot be entered is not."""
    return os.path.lexists(path)
