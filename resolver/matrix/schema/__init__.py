"""Validating a data file. Importing this loads pydantic, so only validation does."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from resolver.matrix.schema.validation import validate_shape


def get_shape(name: str) -> Any:
    """Return the type of data/<name>.yaml, which is in the module of that name beside this one."""
    return import_module(f"{__name__}.{name}").SHAPE


def validate(name: str, document: object) -> tuple[Any, list[str]]:
    """Return the typed document of the data file `name`, and what is wrong with it."""
    valid, faults = validate_shape(get_shape(name), document)
    if faults:
        return None, faults
    return valid, [
        f"source `{key}` is not in `sources`"
        for key in sorted({*_list_cited_sources(valid)} - {*valid.get("sources", ())})
    ]


def _list_cited_sources(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(cited := value.get("source"), list):
            yield from (key for key in cited if isinstance(key, str))
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _list_cited_sources(item)
