"""Where the user's and the team's matrix files lie."""

from __future__ import annotations

import os
from pathlib import Path

from resolver.folders import expand_home, locate_data_folder

TEAM_FILE = "envresolve-matrix.yaml"


def locate_updated_matrix() -> Path:
    """Return the path of the file that `matrix update` writes."""
    return locate_data_folder() / "matrix.yaml"


def find_team_matrices() -> list[Path]:
    """Return the team's files, strongest first.

    Without the setting, that is the nearest one in or above the working folder.
    """
    if (named := os.environ.get("ENVRESOLVE_MATRIX")) is not None:
        return [expand_home(each) for each in named.split(os.pathsep) if each]
    folders = [Path.cwd(), *Path.cwd().parents]
    root = next((number for number, folder in enumerate(folders) if is_there(folder / ".git")), 0)
    return [folder / TEAM_FILE for folder in folders[: root + 1] if is_there(folder / TEAM_FILE)][:1]


def is_there(path: Path) -> bool:
    """Return whether the file exists. A broken link does, and a file in a folder that cannot be entered does not."""
    return os.path.lexists(path)
