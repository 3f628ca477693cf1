"""A lock's conda packages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from packaging.version import InvalidVersion, Version


@dataclass(frozen=True)
class CondaPin:
    name: str
    version: str
    build: str
    build_number: int
    #: As the spec names it, such as `conda-forge`.
    channel: str
    subdir: str
    #: The channel's own address, never a mirror's.
    url: str
    sha256: str
    md5: str | None = None
    size: int | None = None
    #: The package's match specs, as its channel gives them.
    depends: tuple[str, ...] = ()
    #: The projects of PyPI that it installs, and that pip must therefore leave alone.
    provides: tuple[str, ...] = ()
    #: The groups that need it. Empty for a package that is always installed.
    groups: tuple[str, ...] = ()

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> CondaPin:
        values = {field.name: row.get(field.name) for field in fields(cls)}
        lists = {key: tuple(row.get(key, ())) for key in ("depends", "provides", "groups")}
        return cls(**{**values, **lists})  # type: ignore[arg-type]

    def to_row(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value or key != "groups"}

    @property
    def release(self) -> Version:
        return parse_release(self.version)

    @property
    def filename(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def dependencies(self) -> dict[str, str]:
        """Each package that this one needs, virtual ones too, with what is asked of it."""
        always = [spec for spec in self.depends if "when=" not in spec]
        return {name.lower(): spec[len(name) :].strip() for spec in always for name in re.findall(r"^[\w.-]+", spec)}


def parse_release(version: str) -> Version:
    """Return conda's version as PyPI would write it, or of one such as `2025b_1`, the leading numbers."""
    try:
        return Version(version)
    except InvalidVersion:
        return Version(".".join(re.findall(r"[0-9]+", re.split(r"[^0-9._]", version)[0])) or "0")


def sort_for_install(pins: Iterable[CondaPin]) -> list[CondaPin]:
    """Return the pins with each after what it needs. A cycle is entered at Python."""
    pending = {pin.name: pin for pin in pins}
    ordered: list[CondaPin] = []

    def visit(name: str) -> None:
        if pin := pending.pop(name, None):
            for needed in sorted(pin.dependencies):
                visit(needed)
            ordered.append(pin)

    for name in ("python", *sorted(pending)):
        visit(name)
    return ordered
