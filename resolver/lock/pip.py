"""A lock's pip packages: wheels, and sources that are built where they are installed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

# Left out of a row where they say nothing, so that a lock of plain wheels reads as it always has.
_OPTIONAL = ("origin", "installs_as", "source", "replaces", "groups")


@dataclass(frozen=True)
class Recipe:
    """How a source is fetched and built."""

    kind: Literal["archive", "git", "folder"]
    commit: str | None = None
    subdirectory: str | None = None
    editable: bool = False
    #: Built beside the locked torch, without build isolation. What that build needs is in the lock.
    against_torch: bool = False
    #: The build needs the CUDA toolkit's compiler.
    nvcc: bool = False
    env: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class PipPin:
    name: str
    version: str
    #: Empty for a repository or a folder.
    filename: str
    #: An address, `git+<address>`, or a path from the spec's folder that starts with a dot.
    url: str
    #: Empty for a repository or a folder.
    sha256: str
    size: int | None = None
    #: The page on PyTorch's index that lists the file; None for any other.
    page: str | None = None
    #: The names of the locked packages that this one needs.
    dependencies: tuple[str, ...] = ()
    #: Each set of extras, as `a,b`, that another package asks for without pinning this one.
    extras: tuple[str, ...] = ()
    #: The page or link by which it was found, where that is on neither the main index nor PyTorch's.
    origin: str | None = None
    #: The version that it has once installed, where its file's name has another.
    installs_as: str | None = None
    #: None for a wheel.
    source: Recipe | None = None
    #: The rival for its folder that another package asks for, and that the lock leaves out.
    replaces: str | None = None
    #: The groups that need it. Empty for a package that is always installed.
    groups: tuple[str, ...] = ()

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> PipPin:
        return cls(
            **{key: row[key] for key in ("name", "version", "url", "size", "page")},
            filename=row["filename"] or "",
            sha256=row["sha256"] or "",
            dependencies=tuple(row["dependencies"]),
            extras=tuple(row["extras"]),
            origin=row.get("origin"),
            installs_as=row.get("installs_as"),
            source=Recipe(**row["source"]) if "source" in row else None,
            replaces=row.get("replaces"),
            groups=tuple(row.get("groups", ())),
        )

    def to_row(self) -> dict[str, Any]:
        row = {key: value for key, value in vars(self).items() if value or key not in _OPTIONAL}
        if self.source:
            row["source"] = {**vars(self.source), "env": dict(self.source.env)}
        return {**row, "filename": self.filename or None, "sha256": self.sha256 or None}

    @property
    def is_relative(self) -> bool:
        return self.url.startswith(".")

    @property
    def is_editable(self) -> bool:
        return bool(self.source and self.source.editable)

    @property
    def is_built_folder(self) -> bool:
        """Whether a wheel is built from a folder, whose content the lock does not hold."""
        return self.source is not None and self.source.kind == "folder" and not self.source.editable

    @property
    def needs_url(self) -> bool:
        """Whether only its address tells the file from PyPI's, as on PyTorch's index with no local tag."""
        return self.origin is not None or (self.page is not None and "+" not in self.version)

    @property
    def identity(self) -> str:
        """Changes whenever other content is locked. A folder's content is not locked."""
        if self.sha256:
            return self.sha256
        return f"{self.link} editable" if self.is_editable else self.link

    @property
    def link(self) -> str:
        """The address as installers take it."""
        source = self.source
        commit = f"@{source.commit}" if source and source.commit else ""
        subdirectory = f"#subdirectory={source.subdirectory}" if source and source.subdirectory else ""
        return self.url + commit + subdirectory
