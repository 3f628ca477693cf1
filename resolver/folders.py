"""The user's folders for envresolve's data and cache."""

from __future__ import annotations

import atexit
import os
from functools import cache
from pathlib import Path

import platformdirs

_NAME = "torch-envresolve"


def locate_data_folder() -> Path:
    chosen = os.environ.get("ENVRESOLVE_DATA_DIR")
    return expand_home(chosen) if chosen else platformdirs.user_data_path(_NAME, appauthor=False)


def locate_cache_folder(given: str | None = None) -> Path:
    chosen = given or os.environ.get("ENVRESOLVE_CACHE_DIR")
    return expand_home(chosen) if chosen else platformdirs.user_cache_path(_NAME, appauthor=False)


def is_writable(folder: Path) -> bool:
    """Return whether a file can be made in the folder, which is made if it is not there."""
    import tempfile

    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def choose_writable_cache(folder: Path) -> Path:
    """Return the folder, or where it cannot be written, a temporary one that goes when the process ends."""
    import tempfile

    if is_writable(folder):
        return folder
    temporary = tempfile.TemporaryDirectory(prefix="envresolve-", ignore_cleanup_errors=True)
    atexit.register(temporary.cleanup)
    return Path(temporary.name)


def expand_home(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown user, or with no home)


def list_matching(folder: Path, pattern: str) -> list[Path]:
    """Return what matches below a folder that need not be there, or be readable. `Path.glob` raises in a closed one."""
    import glob

    return [folder / name for name in sorted(glob.glob(pattern, root_dir=folder))]  # noqa: PTH207
