"""Laying further rows over a data file's tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

_Document = TypeVar("_Document", bound=Mapping[str, Any])

# In these tables a row replaces the one with the same values. In all others the first matching row counts.
_IDENTITY = {
    "toolkits": ("cuda",),
    "issues": ("id",),
    "pypi_builds": ("torch",),
    "index_wheels": ("torch", "variant"),
    "pypi_companions": ("version",),
    "index_companions": ("version",),
}


def lay_over(document: _Document, layer: Mapping[str, Any]) -> _Document:
    """Return the document with the layer's rows before its own. Tables that the document lacks are passed over."""
    tables = {
        name: _join_rows(own, layer[name], _IDENTITY.get(name)) for name, own in document.items() if name in layer
    }
    if "date" in tables:
        tables["date"] = max(document["date"], layer["date"])
    return cast("_Document", {**document, **tables})


def _join_rows(own: Any, laid: Any, identity: tuple[str, ...] | None) -> Any:
    if isinstance(own, dict):
        return own | {
            key: _join_rows(own[key], value, identity) if key in own else value for key, value in laid.items()
        }
    if not isinstance(own, list):
        return laid
    if identity is None:
        return [*laid, *own]
    rows: dict[tuple[str, ...], Any] = {}
    for row in (*laid, *own):
        rows.setdefault(tuple(row[key] for key in identity), row)
    return list(rows.values())
