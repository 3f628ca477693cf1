"""`fetch`: all that a lock installs, in a folder, for a machine with no network."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from resolver.commands.fetch import building
from resolver.commands.fetch.downloads import Downloads, FetchedFile
from resolver.findings import Finding, InvalidInput, error
from resolver.install.carried import CarriedFiles
from resolver.install.settings import SyncSettings
from resolver.lock import Lock


@dataclass(frozen=True)
class FetchResult:
    files: list[FetchedFile]
    findings: list[Finding]


def fetch(lock: Lock, folder: Path, settings: SyncSettings, tell: Callable[[str], None]) -> FetchResult:
    """Fill the folder. `tell` hears of each file that is done. What is there and whole stays, also after a Failure."""
    if folder.exists() and not folder.is_dir():
        raise InvalidInput(error("not-ours", "it is not a folder", "Give `-o` another name.").at(str(folder)))
    carried = CarriedFiles(folder, lock, settings.root)
    building.refuse_what_cannot_be_built(carried, settings)
    folder.resolve().mkdir(parents=True, exist_ok=True)
    mark = folder / ".fetching"
    settings.progress(f"Waiting for another fetch into {folder}")
    with FileLock(mark):
        files = Downloads(carried, settings, tell).run()
        built, findings = building.build_sources(carried, settings, tell)
    with contextlib.suppress(OSError):
        mark.unlink()
    return FetchResult([*files, *built], findings)
