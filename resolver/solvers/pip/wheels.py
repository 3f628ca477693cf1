"""Of a release's files, the one wheel that the target would install, or why there is none."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Literal

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from resolver.findings import join_words
from resolver.index.pages import IndexFile
from resolver.target import Target

if TYPE_CHECKING:
    from resolver.solvers.pip.candidates import Dependency

# After the name, the version and an optional build tag: three tags, and then the label.
_VARIANT_WHEEL = re.compile(r"[^-]+-[^-]+(-\d[^-]*)?-\D[^-]*-[^-]+-[^-]+-[0-9a-z_.]+\.whl")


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
    #: The spec's key that stands in its way, where that is the cause.
    key: Literal["python", "glibc", "platform", "exclude-newer"] | None = None
    #: A file of the release that tells its metadata, though it cannot be installed.
    nearest: IndexFile | None = None
    #: What the user can do about it, where a rule says.
    hint: str = ""


def explain_python_floor(requires_python: str | None, target: Target, nearest: IndexFile) -> Unusable:
    why = f"needs Python {requires_python}, and the target has `python: {target.interpreter}`"
    return Unusable(why, expected=True, key="python", nearest=nearest)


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
        files: Sequence[IndexFile],
        is_late: Callable[[IndexFile], bool],
        kept: str | None,
        as_source: bool,
    ) -> IndexFile | Unusable:
        """Return the file to install.

        `kept` is an earlier lock's, which stays even if a better one has been uploaded since.
        """
        timely = [file for file in files if not is_late(file)]
        if not files:
            return Unusable("is no longer on the index", expected=True)
        if not timely:
            return Unusable("is newer than `exclude-newer`", expected=True, key="exclude-newer")
        python = self.target.interpreter.full
        admitted = [file for file in timely if python_floor_admits(file.requires_python or "", python)]
        if not admitted:
            floor = explain_python_floor(timely[0].requires_python, self.target, _find_nearest(timely))
            return replace(floor, why=floor.why + self._mention_glibc(timely))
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
        lacking = Unusable("", withdrawn, source=source, nearest=_find_nearest(admitted))
        if as_source:
            why = "is to be built from source" if source else "has no source archive, and `compile` names it"
            return replace(lacking, why=why, source_only=bool(source))
        if archives == admitted:
            return replace(lacking, why="is released as source only", source_only=True)
        if any(self._rank(name, file.filename) for file in files if file not in timely):
            why = "got its wheel for the target later than `exclude-newer`"
            return replace(lacking, why=why, key="exclude-newer")
        return self._explain_other_wheels(admitted, lacking)

    def _explain_other_wheels(self, files: Sequence[IndexFile], lacking: Unusable) -> Unusable:
        """Say which one change to the target would let one of these wheels install."""
        target = self.target
        abis = {(tag.interpreter, tag.abi) for tag in self._ranks}
        wheels = [(file, tag) for file in files for tag in _parse_tags(file.filename)]
        needed = []
        for file, tag in wheels:
            minor = target.platform.glibc_minor(tag.platform)
            if minor and (tag.interpreter, tag.abi) in abis and tag not in self._ranks:
                needed.append((minor, file))
        if needed:
            minor, file = min(needed, key=lambda pair: pair[0])
            why = f"needs `glibc: 2.{minor}` or later, and the target has {target.glibc}"
            return replace(lacking, why=why, key="glibc", nearest=file)
        why = f"has no wheel for {target.describe()}"
        if not wheels:
            if any(_VARIANT_WHEEL.fullmatch(file.filename) for file in files):
                why = "has only wheels with variant labels (PEP 825), which pip does not install"
            return replace(lacking, why=why)
        here = [
            (file, tag)
            for file, tag in wheels
            if tag.platform in self._platforms or target.platform.glibc_minor(tag.platform)
        ]
        if not here:
            return replace(lacking, why=f"{why} (only for another `platform`)", key="platform")
        minors = sorted({int(tag.interpreter[3:]) for _, tag in here if re.fullmatch(r"cp3\d+", tag.interpreter)})
        pythons = [f"3.{minor}" for minor in minors if minor != target.interpreter.minor]
        listed = f"{pythons[0]} to {pythons[-1]}" if len(pythons) > 2 else join_words(pythons)
        others = f"`python` {listed}" if pythons else "another `python`"
        return replace(
            lacking, why=f"{why} (only for {others}){self._mention_glibc(files)}", key="python", nearest=here[0][0]
        )

    def _mention_glibc(self, files: Sequence[IndexFile]) -> str:
        """Return a clause to add where another Python would not be enough, as its wheels need a newer glibc too."""
        platforms = {tag.platform for file in files for tag in _parse_tags(file.filename)}
        minors = [minor for minor in map(self.target.platform.glibc_minor, platforms) if minor]
        return f"; it also needs `glibc: 2.{min(minors)}`" if minors and platforms.isdisjoint(self._platforms) else ""

    def _rank(self, name: str, filename: str) -> tuple[int, tuple[()] | tuple[int, str]] | None:
        if self._platforms.isdisjoint(filename[: -len(".whl")].rpartition("-")[2].lower().split(".")):
            return None
        try:
            project, _, build_tag, tags = parse_wheel_filename(filename)
        except InvalidWheelFilename:
            return None
        ranks = [self._ranks[tag] for tag in tags if tag in self._ranks]
        return (max(ranks), build_tag) if ranks and project == name else None


def _find_nearest(files: Sequence[IndexFile]) -> IndexFile:
    """Return a wheel if there is one, since its metadata is the cheapest to read."""
    return next((file for file in files if _parse_tags(file.filename)), files[0])


def _parse_tags(filename: str) -> list[Tag]:
    """Return a wheel's tags. A source has none, nor has a wheel whose name installers cannot read."""
    try:
        return sorted(parse_wheel_filename(filename)[3], key=str)
    except InvalidWheelFilename:
        return []
