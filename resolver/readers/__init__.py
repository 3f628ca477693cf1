"""Environment files as values: one module a format, of which `kinds` chooses."""

from __future__ import annotations

from importlib import import_module

from resolver.findings import InvalidInput, error
from resolver.readers.declared import DeclaredFile


def read_declared(kind: str, file: str, text: str) -> DeclaredFile:
    """Return what a file of this kind declares. Raise InvalidInput if nothing can be made of it."""
    try:
        declared: DeclaredFile = import_module(f"{__name__}.{kind}").read(file, text)
    except RecursionError:
        raise InvalidInput(error("syntax", "is nested too deeply").at(file, 1)) from None
    return declared
