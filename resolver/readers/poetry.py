"""`[tool.poetry]`: dependencies, groups, extras and sources."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from resolver.readers import pep508
from resolver.readers.declared import ALWAYS, PYPI, UNKNOWN, DeclaredIndex, DeclaredRequirement, IndexRole, join_markers
from resolver.spec.source_tables import spell_source
from resolver.toml_text import TomlValue


def read_python(table: TomlValue) -> str | None:
    return convert_constraint(table.get("dependencies", "python").text)


def read_indexes(table: TomlValue) -> Iterator[DeclaredIndex]:
    for source in table.get("source").items():
        url, priority = source.get("url"), source.get("priority").text
        if url and priority != "explicit":
            yield DeclaredIndex(
                url.text, IndexRole.FALLBACK if priority == "supplemental" else IndexRole.EXTRA, url.place
            )


def add_dependencies(parts: dict[str, list[DeclaredRequirement]], table: TomlValue) -> None:
    """Add Poetry's dependencies to those of `[project]`, which are listed by extra or group."""
    sources = {source.get("name").text.lower(): source.get("url") for source in table.get("source").items()}
    in_project = {requirement.name for requirements in parts.values() for requirement in requirements}
    groups: dict[str, TomlValue] = {
        canonicalize_name(name): group.get("dependencies") for name, group in table.get("group").entries()
    }
    extras = {}
    for extra, members in table.get("extras").entries():
        extras[canonicalize_name(extra)] = {canonicalize_name(item.text) for item in members.items()}
    for group, listed in {"": table.get("dependencies"), "dev": table.get("dev-dependencies"), **groups}.items():
        for name, value in listed.entries():
            if name == "python":
                continue
            for row in [value] if value.text else value.items():
                requirement = _read_row(name, row, sources)
                if not group and requirement.name in in_project:
                    _add_source(parts, requirement)
                    continue
                # Of the rows for one package, a marker may give each to its own extra.
                named: set[str] = set(
                    map(canonicalize_name, re.findall(r"""extra\s*==\s*["']([\w.-]+)""", requirement.marker or ""))
                )
                holding = [extra for extra, names in extras.items() if requirement.name in names]
                if "extra" in (requirement.marker or ""):
                    requirement = requirement._replace(marker=_drop_extra_tests(requirement.marker or ""))
                for part in sorted(named) or (holding if row.get("optional") else [group]):
                    parts.setdefault(part, []).append(requirement)


def convert_constraint(text: str) -> str | None:
    """Return Poetry's range as PEP 440's, keeping the label of an exact version, or None if it cannot be read."""
    if re.search("[0-9]{200}", text):
        return None
    either = [
        ",".join(filter(None, map(_convert_clause, re.split(r"[\s,]+", re.sub(r"(?<=[<>=~^])\s+", "", each.strip())))))
        for each in re.split(r"\|\|?", text)
    ]
    try:
        for each in either:
            SpecifierSet(each.replace("===", "== "))
    except InvalidSpecifier:
        return None
    return "|".join(either)


def _convert_clause(text: str) -> str:
    match = re.fullmatch(r"(\^|~(?!=))v?([0-9]+(?:\.[0-9]+)*)(.*?)(\+.*)?", text)
    if match is None:
        exact = f"=={text.lstrip('=')}" if re.match(r"=*[0-9]", text) else None
        return "" if text == "*" else exact or text.partition("+")[0]
    numbers = [int(part) for part in match[2].split(".")]
    first = next((at for at, number in enumerate(numbers) if number), len(numbers) - 1)
    bumped = first if match[1] == "^" else min(1, len(numbers) - 1)
    return f">={match[2]}{match[3]},<{'.'.join(map(str, [*numbers[:bumped], numbers[bumped] + 1]))}"


def _read_row(name: str, row: TomlValue, sources: dict[str, TomlValue]) -> DeclaredRequirement:
    typed = row.text or row.get("version").text
    platform = row.get("platform").text
    alternatives = (convert_constraint(row.get("python").text) or "").split("|")
    pythons = " or ".join(map(_to_python_marker, alternatives))
    marker = join_markers(row.get("markers").text, platform and f"sys_platform == '{platform}'", pythons)
    extras = ",".join(item.text for item in row.get("extras").items())
    requirement = DeclaredRequirement(
        canonicalize_name(name), f"{name} {typed}".strip(), row.place, marker=marker, extras=extras and f"[{extras}]"
    )
    if location := spell_source(row):
        return pep508.apply_link(requirement, location, bool(row.get("develop")))
    if source := row.get("source").text.lower():
        url = sources.get(source)
        address = PYPI if source == "pypi" else UNKNOWN
        if url:
            address = url.text
        requirement = requirement._replace(routes=((None, DeclaredIndex(address, IndexRole.MAIN, (url or row).place)),))
    versions = convert_constraint(typed)
    return requirement._replace(opaque=True) if versions is None else pep508.apply_versions(requirement, versions)


def _add_source(parts: dict[str, list[DeclaredRequirement]], row: DeclaredRequirement) -> None:
    """Add the row's source to a package that `[project]` lists. Poetry 2 takes nothing else from it."""
    named = set(map(canonicalize_name, re.findall(r"""extra\s*==\s*["']([\w.-]+)""", row.marker or "")))
    routes = tuple((_drop_extra_tests(row.marker or ""), index) for _, index in row.routes)
    for part, listed in parts.items():
        if not named or part in named:
            listed[:] = [
                requirement._replace(routes=requirement.routes + routes)
                if requirement.name == row.name
                else requirement
                for requirement in listed
            ]
            if row.wheels or row.opaque:
                listed.extend([row] if any(requirement.name == row.name for requirement in listed) else [])


def _drop_extra_tests(marker: str) -> str | None:
    return re.sub(r"""extra\s*[=!]=\s*["'][\w.-]+["']""", ALWAYS, marker) or None


def _to_python_marker(specifiers: str) -> str:
    clauses = (re.sub(r"([<>=!~]+)(.*)", r"python_full_version \1 '\2'", clause) for clause in specifiers.split(","))
    return " and ".join(clauses)
