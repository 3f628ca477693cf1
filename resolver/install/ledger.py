"""What sync remembers in an environment: the file that each package came from, and which entries are its own."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.files import write_all
from resolver.install import records, undo
from resolver.install.carried import CarriedFiles
from resolver.install.settings import SyncSettings
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.machine.prefix import SYNC_FOLDER, UNFINISHED, CondaPackage, Distribution, Prefix
from resolver.machine.prefix.drift import list_pip_distributions
from resolver.project.source_ids import identify_source

if TYPE_CHECKING:
    from resolver.install.plan import PlannedChange

_CARRIED = " carried as "


class Ledger:
    """What sync has installed. A ledger that cannot be read counts as an empty one, which costs a reinstall."""

    def __init__(self, prefix: Prefix) -> None:
        self._prefix = prefix
        self._path = prefix.path / SYNC_FOLDER / "ledger.json"
        #: By `manager:name`, the identity of the source and the fingerprint of what it installed.
        self._receipts: dict[str, tuple[str, str]] = {}
        self._entries: set[str] = set()
        self._place: str | None = None
        #: The user's files that were set aside, and whose place a package has taken.
        self.displaced: list[Path] = []
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            stored = json.loads(self._path.read_bytes())
            self._receipts = {key: (sha256, state) for key, (sha256, state) in stored["receipts"].items()}
            self._entries = set(map(str, stored["entries"]))
            self._place = os.fspath(stored["place"])

    @classmethod
    @contextlib.contextmanager
    def hold(cls, prefix: Prefix, progress: Callable[[str], None]) -> Iterator[Ledger]:
        """Yield the prefix's ledger under a file lock, so that only one sync of a prefix runs at a time."""
        from filelock import FileLock

        # The prefix may be a link to a folder that is not there yet.
        Path(os.path.realpath(prefix.path), SYNC_FOLDER).mkdir(parents=True, exist_ok=True)
        progress(f"Waiting for another sync of {prefix.path}")
        with FileLock(prefix.path / SYNC_FOLDER / "lock"):
            progress(f"Syncing {prefix.path}")
            yield cls(prefix)

    @property
    def exists(self) -> bool:
        return self._path.parent.is_dir()

    @property
    def moved_from(self) -> str | None:
        """Where the environment lay at the last sync, if that is another folder."""
        with contextlib.suppress(OSError, ValueError):
            if self._place and self._prefix.path.samefile(self._place):
                return None
        return self._place

    def get_entry(self, manager: str, name: str) -> tuple[str, str] | None:
        return self._receipts.get(f"{manager}:{name}")

    def is_from_source(self, pin: PipPin, lock: Lock, settings: SyncSettings) -> bool:
        """Return whether the package was installed from what the pin stands for now."""
        recorded, wanted = (self.get_entry("pip", pin.name) or ("",))[0], _identify(pin, lock, settings)
        return wanted == (recorded if settings.source else recorded.partition(_CARRIED)[0])

    def is_bare(self) -> bool:
        """Return whether the folder holds only the ledger's, git's and uv's files, as when a sync has just begun."""
        entries = (self._prefix.path / name for name in self._list_entries() - {".gitignore", ".lock"})
        return all(path.is_dir() and all(map(Path.is_dir, path.rglob("*"))) for path in entries)

    def list_foreign_entries(self) -> list[str]:
        """Return the folder's entries that are not known to be sync's work."""
        return sorted(self._list_entries() - self._entries)

    @contextlib.contextmanager
    def mark_unfinished(self, clear: bool) -> Iterator[None]:
        """Mark the prefix as unfinished until the block succeeds, or fails with nothing changed.

        `clear` first sets aside what sync made, which comes back if the block fails.
        """
        root, foreign = self._prefix.path, set(self.list_foreign_entries())
        was_whole = not (self._prefix.is_unfinished or self.is_bare())
        is_replaced, before = clear and not self.is_bare(), self._list_fingerprints() if was_whole else None
        earlier = (dict(self._receipts), self._place)
        (root / UNFINISHED).touch()
        try:
            with undo.set_aside(self._prefix, lambda: self._list_entries() - foreign) if is_replaced else nullcontext():
                self._receipts, self._place = {} if clear else self._receipts, str(root.absolute())
                if not self._list_entries():
                    (root / ".gitignore").write_text("*\n")
                yield
        except BaseException:
            if is_replaced:
                self._receipts, self._place = earlier
            if before == self._list_fingerprints():
                (root / UNFINISHED).unlink()
            raise
        finally:
            self.displaced = undo.restore_users_files(self._prefix)
            self._entries = self._list_entries() - foreign
            stored = {"receipts": self._receipts, "entries": sorted(self._entries), "place": self._place}
            write_all({self._path: json.dumps(stored, indent=1, sort_keys=True).encode()})
        (root / UNFINISHED).unlink()

    def record(self, lock: Lock, settings: SyncSettings, only: Sequence[PlannedChange] | None = None) -> None:
        """Note that the lock's packages, or those among `only` that lack no file, have just been installed."""
        hashes = {f"pip:{pin.name}": _identify(pin, lock, settings) for pin in lock.packages}
        hashes |= {f"conda:{pin.name}": pin.sha256 for pin in lock.conda}
        installed = self._list_installed()
        keys = hashes.keys() if only is None else {f"{change.manager}:{change.name}" for change in only}
        self._receipts = {key: receipt for key, receipt in self._receipts.items() if key in hashes}
        for key in keys & hashes.keys() & installed.keys():
            self._receipts[key] = (hashes[key], records.compute_fingerprint(self._prefix, installed[key]))
            if only and records.lacks_files(self._prefix, installed[key]):
                del self._receipts[key]

    def _list_installed(self) -> dict[str, Distribution | CondaPackage]:
        return {
            **{f"pip:{distribution.name}": distribution for distribution in list_pip_distributions(self._prefix)},
            **{f"conda:{package.name}": package for package in self._prefix.list_conda_packages()},
        }

    def _list_fingerprints(self) -> list[str]:
        return [records.compute_fingerprint(self._prefix, package) for package in self._list_installed().values()]

    def _list_entries(self) -> set[str]:
        return {path.name for path in self._prefix.path.iterdir()} - {SYNC_FOLDER, UNFINISHED}


def _identify(pin: PipPin, lock: Lock, settings: SyncSettings) -> str:
    wheel = CarriedFiles(settings.source, lock, settings.root).identify_wheel(pin) if settings.source else ""
    return identify_source(pin, lock, settings.root) + (_CARRIED + wheel if wheel else "")
