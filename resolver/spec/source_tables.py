"""The tables in which uv, Poetry and pixi name a repository or a file, as the address that pip and a spec take."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qs

if TYPE_CHECKING:
    from resolver.toml_text import TomlValue


def spell_source(row: TomlValue) -> str:
    """Return the row's repository, address or path. It is empty where the row has none."""
    subdirectory = row.get("subdirectory").text
    if row.get("git"):
        revision = row.get("rev").text or row.get("tag").text or row.get("branch").text
        return spell_git(row.get("git").text, revision, subdirectory)
    return add_subdirectory(row.get("url").text, subdirectory) if row.get("url") else row.get("path").text


def spell_git(url: str, revision: str, subdirectory: str) -> str:
    address = re.sub(r"^([\w.-]+@[\w.-]+):", r"ssh://\1/", url.removeprefix("git+"))
    return add_subdirectory(f"git+{address}@{revision}" if revision else f"git+{address}", subdirectory)


def spell_locked_git(url: str) -> str:
    """Return what uv and pixi lock as `URL?subdirectory=FOLDER#COMMIT`."""
    rest, _, commit = url.partition("#")
    address, _, query = rest.partition("?")
    return spell_git(address, commit, "".join(parse_qs(query).get("subdirectory", ())))


def add_subdirectory(location: str, subdirectory: str) -> str:
    return f"{location}#subdirectory={subdirectory}" if subdirectory else location
