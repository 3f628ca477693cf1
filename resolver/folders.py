"""The user's folders for envresolve's data and cache."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

_NAME = "torch-envresolve"


def locate_data_folder() -> Path:
    chosen = os.environ.get("ENVRESOLVE_DATA_DIR")
    return expand_home(chosen) if chosen else platformdirs.user_data_path(_NAME, appauthor=False)


def locate_cache_folder(given: str | None = None) -> Path:
    chosen = given or os.environ.get("ENVRESOLVE_CACHE_DIR")
    return expand_home(chosen) if chosen else platformdirs.user_cache_path(_NAME, appauthor=False)


def expand_home(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown user, or with no home)
