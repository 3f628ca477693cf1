"""The tables that are read from wheels, as YAML. The same rows give the same bytes."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from packaging.version import Version

from resolver.build import rank_variant
from resolver.target import Platform

#: With no rows. The date is before any release.
EMPTY: Mapping[str, Any] = {
    "date": "0001-01-01",
    "pypi_builds": [],
    "pypi_companions": {},
    "index_wheels": [],
    "index_companions": {},
}
_WHEEL_KEYS = ("variant", "python", "glibc", "cxx11_abi", "mps", "sm", "ptx", "gfx", "cudnn", "pins")
_Row = Mapping[str, Any]


def render(tables: Mapping[str, Any], companions: Sequence[str]) -> str:
    """Return the tables as YAML, with the companions in the order given."""
    lines = [
        "",
        "# The day of the newest release here.",
        f"date: {tables['date']}",
        *_render_table("pypi_builds", "[]", list(_render_builds(tables["pypi_builds"]))),
        *_render_table("pypi_companions", "{}", list(_render_companions(tables["pypi_companions"], companions))),
        "",
        "# The builds and companions on PyTorch's index that the tables above lack.",
        *_render_table("index_wheels", "[]", list(_render_builds(tables["index_wheels"])))[1:],
        *_render_table("index_companions", "{}", list(_render_companions(tables["index_companions"], companions))),
    ]
    return "\n".join(lines) + "\n"


def _render_table(name: str, empty: str, lines: list[str]) -> list[str]:
    return ["", f"{name}:", *lines] if lines else ["", f"{name}: {empty}"]


def _render_builds(rows: Sequence[_Row]) -> Iterator[str]:
    for row in sorted(rows, key=lambda row: (Version(row["torch"]), rank_variant(row.get("variant", "cpu")))):
        yield f"  - torch: {row['torch']}"
        yield from (f"    {key}: {row[key]}" for key in ("variant", "released", "evidence") if key in row)
        yield "    wheels:"
        for platform, wheel in _sort_by_platform(row["wheels"]).items():
            fields = {key: _render_scalar(wheel[key]) for key in _WHEEL_KEYS if key in wheel}
            if "pins" not in wheel:
                yield f"      {platform}: {_render_flow(fields)}"
                continue
            wrapped = textwrap.wrap(wheel["pins"], 108, break_on_hyphens=False, break_long_words=False)
            fields["pins"] = "\n          ".join([">-", *wrapped]) if wrapped else '""'
            yield f"      {platform}:"
            yield from (f"        {key}: {value}" for key, value in fields.items())


def _render_companions(table: Mapping[str, Sequence[_Row]], order: Sequence[str]) -> Iterator[str]:
    for name in (name for name in dict.fromkeys([*order, *table]) if table.get(name)):
        yield f"  {name}:"
        for row in sorted(table[name], key=lambda row: Version(row["version"])):
            fields = {
                "version": row["version"],
                "released": row.get("released"),
                "torch": "torch" in row and json.dumps(row["torch"]),
                "variants": "variants" in row and _render_flow(_sort_by_platform(row["variants"])),
                "evidence": row["evidence"],
            }
            yield f"    - {_render_flow({key: value for key, value in fields.items() if value})}"


def _sort_by_platform(values: Mapping[str, Any]) -> dict[str, Any]:
    return {platform.value: values[platform] for platform in Platform if platform in values}


def _render_scalar(value: str | bool) -> str:
    return str(value).lower() if isinstance(value, bool) else value


def _render_flow(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields.items()) + "}"
