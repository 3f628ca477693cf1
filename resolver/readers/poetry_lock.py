"""poetry.lock: an environment for the project alone, and one for each extra or group."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.utils import canonicalize_name

from resolver.readers import poetry
from resolver.readers.declared import DeclaredEnvironment, DeclaredFile, DeclaredRequirement, InstallStep, Tool
from resolver.readers.locked_packages import describe_link, describe_release
from resolver.spec import source_tables
from resolver.toml_text import TomlValue, load_toml


def read(file: str, text: str) -> DeclaredFile:
    root = load_toml(file, text)
    rows = root.list_tables("package")
    packages = [_read_package(row) for row in rows]
    python = poetry.convert_constraint(root.get("metadata", "python-versions").text) or ""
    groups = dict.fromkeys(item.text for row in rows for item in row.get("groups").items())
    extras = [name for name, _ in root.get("extras").entries()]
    if not groups:
        return DeclaredFile(_describe_without_markers(rows, packages, python))

    def describe(title: str, group: str, extra: str) -> DeclaredEnvironment:
        requirements = []
        for row, package in zip(rows, packages, strict=True):
            own = [item.text for item in row.get("groups").items() if item.text in ("main", group)]
            markers = [row.get("markers").text or row.get("markers", name).text for name in own]
            if own:
                requirements.append(package._replace(marker=_join_either(markers)))
        return DeclaredEnvironment((_make_step(requirements)._replace(extra=extra),), title, python)

    return DeclaredFile(
        (
            describe("", "", ""),
            *(describe(f"extra {extra}", "", extra) for extra in extras),
            *(describe(f"group {group}", group, "") for group in groups if group != "main"),
        )
    )


def _describe_without_markers(
    rows: Sequence[TomlValue], packages: Sequence[DeclaredRequirement], python: str
) -> tuple[DeclaredEnvironment, ...]:
    """Before version 2.1 only a package's dependents have its markers, and nothing tells which torch is for what."""
    markers: dict[str, list[str]] = {}
    for row in rows:
        for name, value in row.get("dependencies").entries():
            listed = [value] if value.text else [each for each in value.items() if not each.get("optional")]
            markers.setdefault(canonicalize_name(name), []).extend(each.get("markers").text for each in listed)
    by_name: dict[str, list[DeclaredRequirement]] = {}
    for package in packages:
        own = [] if package.name == "torch" else [each for each in markers.get(package.name, ()) if "extra" not in each]
        by_name.setdefault(package.name, []).append(package._replace(marker=_join_either(own)))
    builds = by_name.get("torch", [])
    single = [found[0] for found in by_name.values() if len(found) == 1]
    if len(builds) < 2:
        return (DeclaredEnvironment((_make_step(single),), python=python),)
    return tuple(
        DeclaredEnvironment((_make_step([*single, torch._replace(wheels=())]),), torch.title, python)
        for torch in builds
    )


def _join_either(markers: Sequence[str]) -> str | None:
    return " or ".join(dict.fromkeys(markers)) if markers and all(markers) else None


def _make_step(requirements: Sequence[DeclaredRequirement]) -> InstallStep:
    return InstallStep(tuple(requirements), solved=True, no_deps=True, tool=Tool.POETRY, is_universal=True)


def _read_package(row: TomlValue) -> DeclaredRequirement:
    name, source = row.get("name").text, row.get("source")
    kind, url, subdirectory = (source.get(key).text for key in ("type", "url", "subdirectory"))
    if kind == "git":
        return describe_link(
            name, source_tables.spell_git(url, source.get("resolved_reference").text, subdirectory), row.place
        )
    if kind in ("url", "file", "directory"):
        return describe_link(
            name, source_tables.add_subdirectory(url, subdirectory), row.place, bool(row.get("develop"))
        )
    files = (item.get("file").text for item in row.get("files").items())
    return describe_release(name, row.get("version").text, row.place, url, files)
