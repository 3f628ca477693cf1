"""Of a release's files, the one wheel that the target would install, or why there is none."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from resolver.index.pages import IndexFile
from resolver.target import Target

if TYPE_CHECKING:
    from resolver.solvers.pip.graph import Dependency


@dataclass(frozen=True)
class Unusable:
    """Why a release cannot be installed. `why` completes a sentence that starts with the release."""

    why: str
    #: The release is simply not meant for this lock, so passing over it needs no warning.
    expected: bool = False
    #: The need that conda's packages do not meet, where that is the reason.
    miss: Dependency | None = None
    #: The archive that could be built instead, and whether the release has nothing else.
    source: IndexFile | None = None
    source_only: bool = False
    #: It is made for another torch or CUDA.
    other_build: bool = False
    #: It is too new for the target's GPU. An older wheel may do, but no older source is built unasked.
    too_new: bool = False


@cache
def python_floor_admits(requires_python: str, python: str) -> bool:
    """Return whether the Python is new enough.

    Upper bounds are ignored: most were guesses, and lead to older releases.
    """
    try:
        # `>=3.12.*` is invalid, common, and clear.
        parts = SpecifierSet(re.sub(r"([<>~]=?\s*[0-9.]+?)\.?\*", r"\1", requires_python))
    except InvalidSpecifier:
        return True
    for part in parts:
        if part.operator in ("==", "~="):
            admitted = Version(python) >= Version(part.version.removesuffix(".*"))
        else:
            admitted = part.operator in ("<", "<=") or part.contains(python)
        if not admitted:
            return False
    return True


class WheelPicker:
    def __init__(self, target: Target) -> None:
        self.target = target
        self._ranks = {tag: -rank for rank, tag in reversed(list(enumerate(target.tags())))}
        self._platforms = {tag.platform for tag in self._ranks}

    def pick(
        self,
        name: str,
        files: Iterable[IndexFile],
        is_late: Callable[[IndexFile], bool],
        kept: str | None,
        as_source: bool,
    ) -> IndexFile | Unusable:
        """Return the file to install.

        `kept` is an earlier lock's, which stays even if a better one has been uploaded since.
        """
        timely = [file for file in files if not is_late(file)]
        if not timely:
            return Unusable("is newer than `exclude-newer`", expected=True)
        python = self.target.interpreter.full
        admitted = [file for file in timely if python_floor_admits(file.requires_python or "", python)]
        if not admitted:
            return Unusable(f"needs Python {timely[0].requires_python}", expected=True)
        ranked = []
        for file in [] if as_source else admitted:
            if rank := self._rank(name, file.filename):
                ranked.append(((file.filename == kept, file.yanked is None, *rank, file.url), file))
        archives = [file for file in admitted if not file.is_wheel]
        source = max(
            archives,
            key=lambda file: (file.filename == kept, file.yanked is None, file.filename.endswith(".tar.gz"), file.url),
            default=None,
        )
        if ranked:
            return max(ranked, key=lambda pair: pair[0])[1]
        withdrawn = all(file.yanked is not None for file in admitted)
        if as_source or archives == admitted:
            why = "is to be built from source" if source else "has no source archive, and `compile` names it"
            return Unusable(why if as_source else "is released as source only", withdrawn, None, source, bool(source))
        if glibc := self._find_needed_glibc(admitted):
            why = f"needs `glibc: 2.{glibc}` or later, and the target has {self.target.glibc}"
        else:
            why = f"has no wheel for {self.target.describe()}"
        return Unusable(why, withdrawn, source=source)

    def _find_needed_glibc(self, files: list[IndexFile]) -> int | None:
        """Return the lowest glibc minor with which one of the wheels would install."""
        abis = {(tag.interpreter, tag.abi) for tag in self._ranks}
        minors = []
        for file in files:
            with contextlib.suppress(InvalidWheelFilename):
                for tag in parse_wheel_filename(file.filename)[3]:
                    minor = self.target.platform.glibc_minor(tag.platform)
                    if minor and (tag.interpreter, tag.abi) in abis and tag not in self._ranks:
                        minors.append(minor)
        return min(minors, default=None)

    def _rank(self, name: str, filename: str) -> tuple[int, tuple[()] | tuple[int, str]] | None:
        if self._platforms.isdisjoint(filename[: -len(".whl")].rpartition("-")[2].lower().split(".")):
            return None
        try:
            project, _, build_tag, tags = parse_wheel_filename(filename)
        except InvalidWheelFilename:
            return None
        ranks = [self._ranks[tag] for tag in tags if tag in self._ranks]
        return (max(ranks), build_tag) if ranks and project == name else None
