"""Validating a data file. Importing this loads pydantic, so only validation does."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from resolver.validation import conform


def shape(name: str) -> Any:
    """data/<name>.yaml has its shape in the module of that name beside this one."""
    return import_module(f"{__name__}.{name}").SHAPE


def validate(name: str, document: object) -> tuple[Any, list[str]]:
    """The typed document of the data file `name`, and what is wrong with it."""
    valid, faults = conform(shape(name), document)
    if faults:
        return None, faults
    return valid, [
        f"source `{key}` is not in `sources`" for key in sorted({*_cited(valid)} - {*valid.get("sources", ())})
    ]


def _cited(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(cited := value.get("source"), list):
            yield from (key for key in cited if isinstance(key, str))
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _cited(item)
