"""A spec's lock and output on disk, and the rule that other people's files are left alone."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from resolver.files import read_if_text
from resolver.findings import InvalidInput, error
from resolver.lock import SUFFIX, Lock
from resolver.lock.file import Locks, read_locks
from resolver.writers.header import parse_owner, parse_target_name


@dataclass(frozen=True)
class Workspace:
    spec: Path
    out: Path | None = None

    @property
    def folder(self) -> Path:
        return self.out or self.spec.parent

    @property
    def is_moved(self) -> bool:
        return self.folder.resolve() != self.spec.parent.resolve()

    @property
    def lock(self) -> Path:
        return self.folder / (self.spec.stem + SUFFIX)

    def locate_output(self, lock: Lock) -> Path:
        return self.folder / lock.output

    def has_lock(self) -> bool:
        """Return whether the spec has a lock. One of this stem that names another spec does not count."""
        return self.lock.exists() and _read_spec_name(self.lock) in (None, self.spec.name)

    def read_locks(self, force: bool = False) -> Locks:
        """Return the existing lock of each target, or none.

        With `force` a damaged file counts as none, but a newer format never does.
        """
        if not self.lock.exists():
            return {}
        try:
            locks = read_locks(self.lock)
        except InvalidInput as failure:
            if force and failure.findings[0].code != "newer-lock":
                return {}
            raise
        spec_file = next(iter(locks.values())).spec_file
        other = self.spec.parent / Path(spec_file).name
        if spec_file != self.spec.name and other.exists() and not other.samefile(self.spec):
            message = f"it is the lock of {spec_file}, whose name has the same stem as {self.spec.name}"
            raise InvalidInput(error("not-ours", message, "Rename one of the specs.").at(str(self.lock)))
        neighbour = self.folder / Path(spec_file).name
        if self.is_moved and neighbour.exists() and read_if_text(neighbour) != read_if_text(self.spec):
            message = f"it is the lock of {neighbour}, whose `output` would be overwritten too"
            raise InvalidInput(error("not-ours", message, "Give `--out` another folder.").at(str(self.lock)))
        return locks


def find_default_spec() -> Path:
    """Return the spec.yaml, or else the pyproject.toml that is a spec, nearest above here within the repository."""
    from resolver.project.own_table import read_own_table

    for depth, folder in enumerate((Path.cwd(), *Path.cwd().parents)):
        here = Path(*[".."] * depth)
        if (here / "spec.yaml").is_file():
            return here / "spec.yaml"
        if table := read_own_table(here / "pyproject.toml"):
            return here / (table.get("spec").text or "pyproject.toml")
        if (folder / ".git").exists() or (here / "pyproject.toml").is_file():
            break
    message = "no SPEC is given, and there is neither a spec.yaml nor a pyproject.toml with [tool.envresolve]"
    raise InvalidInput(error("usage", message, "Name the spec, or write one with `envresolve init`."))


def find_optional_spec(given: Path | None, target: str | None, groups: Collection[str] = ()) -> Path | None:
    """Return the spec of a command that also works without one. A target or a group can only be the default spec's."""
    return given or (find_default_spec() if target is not None or groups else None)


def find_spec(path: Path) -> Path:
    """Return the spec that a lock or output was made from. Any other file is taken for a spec."""
    name = _read_spec_name(path) if path.name.endswith(SUFFIX) else parse_owner(read_if_text(path) or "")
    if name is None and path.name.endswith(SUFFIX):
        read_locks(path)
    return Path(os.path.normpath(path.parent / name)) if name else path


def find_source_lock(generated: Path) -> Lock | None:
    """Return the lock that a file's header says it was generated from, if that lock is there and can be read."""
    try:
        return Workspace(find_spec(generated)).read_locks().get(parse_target_name(read_if_text(generated) or ""))
    except InvalidInput:
        return None


def _read_spec_name(lock: Path) -> str | None:
    try:
        return Path(json.loads(read_if_text(lock) or "")["spec_file"]).name
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def claim(path: Path, spec_files: set[str], force: bool, instead: str) -> None:
    """Raise unless `path` may be written for the spec. `instead` says how to name another file."""
    if not path.exists():
        return
    if not path.is_file():
        raise InvalidInput(error("not-ours", "it is not a regular file", instead).at(str(path)))
    text = read_if_text(path)
    made_from = parse_owner(text or "")
    if made_from is None and not force:
        message = "it was not generated by envresolve, so it is left alone"
        raise InvalidInput(error("not-ours", message, f"{instead} `--force` replaces this one.").at(str(path)))
    if made_from is not None and made_from not in spec_files:
        message = f"it is the `output` of another spec, {made_from}"
        raise InvalidInput(
            error("not-ours", message, f"{instead} If that spec is gone, delete the file.").at(str(path))
        )
