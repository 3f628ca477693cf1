"""What the installed packages' own libraries hold, so that a package which no table knows is judged too."""

from __future__ import annotations

import contextlib
import csv
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.binaries.library import Library, read_library
from resolver.binaries.loading import follow_needs
from resolver.binaries.span import DamagedLibrary
from resolver.machine.prefix import Distribution

if TYPE_CHECKING:
    from resolver.matrix.schema.binaries import BinaryRow

_LIBRARY = re.compile(r"\.(so(\.[0-9]+)*|dll|pyd)$")
#: These come with torch, and other stages judge them.
_TORCHS_OWN = re.compile(r"torch|(pytorch-)?triton.*|(nvidia|cuda|rocm|intel|onemkl)-.*")


class InstalledLibraries:
    def __init__(self, distributions: list[Distribution], torch: str) -> None:
        self._distributions, self._torch = {each.name: each for each in distributions}, torch

    def describe(self, name: str) -> BinaryRow | None:
        """Return what a package needs, or None if it has neither GPU code nor a need of torch's symbols.

        Nothing says which of its libraries matter. So it lacks a GPU's code, or torch's symbols, only if all do.
        """
        if name not in self._distributions or _TORCHS_OWN.fullmatch(name):
            return None
        paths = self._list_libraries(name)
        libraries: dict[Path, Library] = {}
        for path in paths.values():
            # A linker's script may have a library's name. A damaged library shows when it is imported.
            with contextlib.suppress(DamagedLibrary, OSError):
                libraries[path] = read_library(path)
        version = self._distributions[name].version
        row: BinaryRow = {"first": "0", "last": version, "read": [version]}
        if archs := list(dict.fromkeys(arch for library in libraries.values() for arch in library.archs)):
            row["kernels"] = [{"archs": archs}]
        with contextlib.suppress(DamagedLibrary, OSError):
            users = [path for path, library in libraries.items() if library.torch_symbols]
            if users and self._torch_exports:
                own = follow_needs(libraries, paths.get).read_torch_exports()
                missing = [libraries[path].torch_symbols - own - self._torch_exports for path in users]
                if all(missing):
                    row["torch"], row["missing"] = f"!={self._torch}", min(frozenset().union(*missing), key=len)
        return row if "kernels" in row or "torch" in row else None

    @cached_property
    def _torch_exports(self) -> frozenset[str]:
        """Empty where torch's libraries are not its wheel's, as in a conda environment."""
        paths = self._list_libraries("torch") if "torch" in self._distributions else {}
        if "libtorch_python.so" not in paths or "libtorch_cpu.so" not in paths:
            return frozenset()
        return follow_needs([paths["libtorch_python.so"]], paths.get).read_torch_exports()

    def _list_libraries(self, name: str) -> dict[str, Path]:
        """Return a package's libraries by file name. Of several with one name, each but the last has its path."""
        record = self._distributions[name].path
        listed = record / "RECORD"
        rows = csv.reader(listed.read_text("utf-8", "replace").splitlines()) if listed.is_file() else iter(())
        paths = [record.parent / row[0] for row in rows if row and _LIBRARY.search(row[0])]
        by_name = {path.name: path for path in paths}
        return {str(path): path for path in paths if by_name[path.name] != path} | by_name
