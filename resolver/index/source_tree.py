"""What a source says of its version, its dependencies and its build, without running any of it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from packaging.metadata import parse_email
from packaging.utils import canonicalize_name

from resolver.index.metadata import Metadata, parse_metadata

#: The files that are read, by their path in the project's folder.
WANTED = re.compile(r"PKG-INFO|pyproject\.toml|setup\.py|(?:[^/]+/){0,2}[^/]+\.egg-info/(?:PKG-INFO|requires\.txt)")
_DEPENDENCIES = {"dependencies", "optional-dependencies"}


class SourceTree(NamedTuple):
    #: None where only the build backend could tell.
    metadata: Metadata | None
    #: Without torch, which is the locked one whatever the build asks.
    build_requires: list[str]
    #: Its setup.py imports torch, or its build asks for it.
    builds_with_torch: bool
    has_cuda_code: bool

    def to_plain(self) -> tuple[Any, ...]:
        return (self.metadata and tuple(self.metadata), *self[1:])

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> SourceTree:
        return cls(plain[0] and Metadata(*plain[0]), *plain[1:])


def read_tree(name: str, files: Mapping[str, bytes]) -> SourceTree:
    """Return what the source says. `files` holds those that are WANTED."""
    try:
        document = tomllib.loads(files.get("pyproject.toml", b"").decode("utf-8-sig", "replace"))
    except (tomllib.TOMLDecodeError, RecursionError):
        document = {}
    released = parse_metadata(files.get("PKG-INFO", b""))
    metadata = (
        _read_static_pkg_info(files.get("PKG-INFO", b""))
        or _read_pyproject(document, released.version)
        or _read_egg_info(name, files)
        # Older metadata promises nothing, but Poetry and Flit wrote it from a fixed list.
        or (released if released.requires and "setup.py" not in files and not _is_dynamic(files["PKG-INFO"]) else None)
    )
    requires = _to_texts(_get_table(document, "build-system").get("requires")) or []
    script = files.get("setup.py", b"")
    others = [line for line in requires if not re.match(r"torch(?![\w.-])", line)]
    with_torch = others != requires or bool(re.search(rb"^[ \t]*(import|from) torch\b", script, re.MULTILINE))
    return SourceTree(metadata, others, with_torch, b"CUDAExtension" in script)


def _is_dynamic(content: bytes) -> bool:
    return "requires-dist" in map(str.lower, parse_email(content)[0].get("dynamic", ()))


def _read_static_pkg_info(content: bytes) -> Metadata | None:
    """Return PKG-INFO's metadata if it binds.

    From format 2.2 on, a field not marked as dynamic is the same in every wheel.
    """
    found = re.match(r"([0-9]{1,3})\.([0-9]{1,3})", parse_email(content)[0].get("metadata_version", ""))
    is_promise = found and (int(found[1]), int(found[2])) >= (2, 2)
    return parse_metadata(content) if is_promise and not _is_dynamic(content) else None


def _read_pyproject(document: Mapping[str, Any], released: str) -> Metadata | None:
    project = _get_table(document, "project")
    # Poetry then reads its own table, though nothing is marked as dynamic.
    if "dependencies" not in project and "dependencies" in _get_table(_get_table(document, "tool"), "poetry"):
        return None
    name, version = project.get("name"), released or project.get("version")
    if not (isinstance(name, str) and isinstance(version, str)):
        return None
    groups = {"": project.get("dependencies", []), **_get_table(project, "optional-dependencies")}
    if _DEPENDENCIES.intersection(_to_texts(project.get("dynamic")) or ()) or None in map(_to_texts, groups.values()):
        return None
    requires = [_add_conditions(line, extra, "") for extra, lines in groups.items() for line in lines]
    return Metadata(name, version, str(project.get("requires-python", "")), requires, list(groups)[1:])


def _read_egg_info(name: str, files: Mapping[str, bytes]) -> Metadata | None:
    """Return the egg-info's metadata. setuptools writes no requires.txt for a project with no dependencies."""
    for path in sorted((path for path in files if path.endswith(".egg-info/PKG-INFO")), key=len):
        found = parse_metadata(files[path])
        if canonicalize_name(found.name) == name:
            text = files.get(path.replace("/PKG-INFO", "/requires.txt"), b"").decode("utf-8", "replace")
            extras = re.findall(r"^\[([^:\]]+)", text, re.MULTILINE)
            return found._replace(
                requires=list(_read_sections(text)) or found.requires, extras=sorted({*found.extras, *extras})
            )
    return None


def _read_sections(text: str) -> Iterator[str]:
    """Yield the requirements, each with the marker of its `[extra]`, `[:marker]` or `[extra:marker]` section."""
    extra = marker = ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            extra, _, marker = line[1:-1].partition(":")
        elif line and not line.startswith("#"):
            yield _add_conditions(line, extra, marker)


def _add_conditions(line: str, extra: str, marker: str) -> str:
    # After an address, only a semicolon that follows a space starts a marker.
    requirement, *own = re.split(r"\s+;" if "://" in line else ";", line, maxsplit=1)
    conditions = [f"({each.strip()})" for each in (*own, marker) if each]
    if extra:
        conditions.append(f'extra == "{extra}"')
    return f"{requirement.strip()} ; {' and '.join(conditions)}" if conditions else line


def _get_table(document: Mapping[str, Any], key: str) -> dict[str, Any]:
    found = document.get(key)
    return found if isinstance(found, dict) else {}


def _to_texts(value: object) -> list[str] | None:
    return value if isinstance(value, list) and all(isinstance(each, str) for each in value) else None
