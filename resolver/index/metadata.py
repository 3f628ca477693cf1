"""What a solve needs of a wheel's METADATA."""

from __future__ import annotations

import re
from typing import NamedTuple


class Metadata(NamedTuple):
    name: str
    version: str
    requires_python: str
    requires: list[str]
    extras: list[str]


def parse_metadata(content: bytes) -> Metadata:
    """Return what a solve needs of a METADATA file. Missing fields are empty."""
    from packaging.metadata import parse_email

    headers = re.split(rb"\r?\n\r?\n", content, maxsplit=1)[0].decode("utf-8", "replace")
    raw, _ = parse_email(headers)
    return Metadata(
        name=raw.get("name", ""),
        version=raw.get("version", ""),
        requires_python=raw.get("requires_python", ""),
        requires=[" ".join(line.split()) for line in raw.get("requires_dist", [])],
        extras=raw.get("provides_extra", []),
    )
