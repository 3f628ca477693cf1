"""The files inside an image under construction, where their source is plain."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase
from os.path import relpath
from pathlib import Path

from resolver.findings import InvalidInput
from resolver.readers.declared import UNKNOWN
from resolver.readers.pip_options import Word
from resolver.readers.text import read_source, split_lines


class ImageFiles:
    def __init__(self, dockerfile: str) -> None:
        self.folder = "/"
        self._dockerfile = Path(dockerfile)
        #: Oldest first: a source in the build context, or lines that were written, or None for the unknown.
        self._layers: list[tuple[str | tuple[Word, ...] | None, str]] = []

    def branch(self) -> ImageFiles:
        other = ImageFiles(str(self._dockerfile))
        other.folder, other._layers = self.folder, list(self._layers)
        return other

    def make_absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, path))

    def copy(self, source: str, destination: str) -> None:
        self._layers.append((posixpath.normpath(source.lstrip("/")), self.make_absolute(destination)))

    def write(self, path: str, lines: Sequence[Word] | None, append: bool = False) -> None:
        """Record that lines were written to a path. With no lines, its content is unknown from here on."""
        before = self.read_lines(path) or () if append else ()
        self._layers.append((None if lines is None else (*before, *lines), self.make_absolute(path)))

    def read_lines(self, path: str) -> Sequence[Word] | None:
        found = self.find(path)
        try:
            return split_lines(found, read_source(found)) if isinstance(found, str) else found
        except InvalidInput:
            return None

    def find(self, path: str) -> str | tuple[Word, ...] | None:
        """Return the file on disk that the path was copied from, or the lines that were written to it."""
        inside = self.make_absolute(path)
        for source, destination in reversed(self._layers) if UNKNOWN not in inside else ():
            if not isinstance(source, str):
                if destination == inside:
                    return source
            elif found := self._find_in_context(_list_context_paths(inside, source, destination)):
                return found[0] if len(found) == 1 else None
        return None

    def _find_in_context(self, names: list[str]) -> list[str]:
        """Return each file of these names in the Dockerfile's folder or above it, since any of those may be the
        context.
        """
        here = self._dockerfile.parent.absolute()
        above = [here, *here.parents]
        top = next((at for at, path in enumerate(above) if path == Path.cwd() or (path / ".git").exists()), 0)
        found = [folder / name for name in names for folder in above[: top + 1]]
        return [str(path) if self._dockerfile.is_absolute() else relpath(path) for path in found if _is_file(path)]


def _list_context_paths(inside: str, source: str, destination: str) -> list[str]:
    """Return where in the context the file would be, if the source is that file, a pattern for it, or a folder above
    it.
    """
    if inside == destination:
        return [source]
    below = inside.removeprefix(destination.rstrip("/") + "/")
    if below == inside or ".." in source.split("/"):
        return []
    folder, name = posixpath.split(source)
    itself = [posixpath.join(folder, below)] if "/" not in below and fnmatchcase(below, name) else []
    return [*itself, posixpath.join(source, below)]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False
