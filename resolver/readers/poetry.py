"""`[tool.poetry]`: dependencies, groups, extras and sources."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from resolver.readers import pep508
from resolver.readers.declared import ALWAYS, PYPI, UNKNOWN, Index, Role, Wanted, all_of
from resolver.readers.toml_tables import Value


def python(table: Value) -> str | None:
    return constraint(table.get("dependencies", "python").text)


def indexes(table: Value) -> Iterator[Index]:
    for source in table.get("source").items():
        url, priority = source.get("url"), source.get("priority").text
        if url and priority != "explicit":
            yield Index(url.text, Role.FALLBACK if priority == "supplemental" else Role.EXTRA, url.place)


def add_to(parts: dict[str, list[Wanted]], table: Value) -> None:
    """Add Poetry's dependencies to those of `[project]`, which are listed by extra or group."""
    sources = {source.get("name").text.lower(): source.get("url") for source in table.get("source").items()}
    in_project = {each.name for wanted in parts.values() for each in wanted}
    groups: dict[str, Value] = {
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
                wanted = _wanted(name, row, sources)
                if not group and wanted.name in in_project:
                    _enrich(parts, wanted)
                    continue
                # Of the rows for one package, a marker may give each to its own extra.
                named: set[str] = set(
                    map(canonicalize_name, re.findall(r"""extra\s*==\s*["']([\w.-]+)""", wanted.marker or ""))
                )
                holding = [extra for extra, names in extras.items() if wanted.name in names]
                if "extra" in (wanted.marker or ""):
                    wanted = wanted._replace(marker=_without_extras(wanted.marker or ""))
                for part in sorted(named) or (holding if row.get("optional") else [group]):
                    parts.setdefault(part, []).append(wanted)


def constraint(text: str) -> str | None:
    """Poetry's range as PEP 440's, keeping the label of an exact version; None if it cannot be read."""
    if re.search("[0-9]{200}", text):
        return None
    either = [
        ",".join(filter(None, map(_clause, re.split(r"[\s,]+", re.sub(r"(?<=[<>=~^])\s+", "", each.strip())))))
        for each in re.split(r"\|\|?", text)
    ]
    try:
        for each in either:
            SpecifierSet(each.replace("===", "== "))
    except InvalidSpecifier:
        return None
    return "|".join(either)


def _clause(text: str) -> str:
    match = re.fullmatch(r"(\^|~(?!=))v?([0-9]+(?:\.[0-9]+)*)(.*?)(\+.*)?", text)
    if match is None:
        exact = f"=={text.lstrip('=')}" if re.match(r"=*[0-9]", text) else None
        return "" if text == "*" else exact or text.partition("+")[0]
    numbers = [int(part) for part in match[2].split(".")]
    first = next((at for at, number in enumerate(numbers) if number), len(numbers) - 1)
    bumped = first if match[1] == "^" else min(1, len(numbers) - 1)
    return f">={match[2]}{match[3]},<{'.'.join(map(str, [*numbers[:bumped], numbers[bumped] + 1]))}"


def _wanted(name: str, row: Value, sources: dict[str, Value]) -> Wanted:
    typed = row.text or row.get("version").text
    platform = row.get("platform").text
    alternatives = (constraint(row.get("python").text) or "").split("|")
    pythons = " or ".join(map(_to_python_marker, alternatives))
    marker = all_of(row.get("markers").text, platform and f"sys_platform == '{platform}'", pythons)
    extras = ",".join(item.text for item in row.get("extras").items())
    wanted = Wanted(
        canonicalize_name(name), f"{name} {typed}".strip(), row.place, marker=marker, extras=extras and f"[{extras}]"
    )
    if location := row.get("url").text or row.get("path").text or row.get("git").text:
        return pep508.located(wanted._replace(text=f"{name} @ {location}"), location)
    if source := row.get("source").text.lower():
        url = sources.get(source)
        address = PYPI if source == "pypi" else UNKNOWN
        if url:
            address = url.text
        wanted = wanted._replace(routes=((None, Index(address, Role.MAIN, (url or row).place)),))
    versions = constraint(typed)
    return wanted._replace(opaque=True) if versions is None else pep508.with_versions(wanted, versions)


def _enrich(parts: dict[str, list[Wanted]], row: Wanted) -> None:
    """Poetry 2 takes only the source from here, for a package that `[project]` lists."""
    named = set(map(canonicalize_name, re.findall(r"""extra\s*==\s*["']([\w.-]+)""", row.marker or "")))
    routes = tuple((_without_extras(row.marker or ""), index) for _, index in row.routes)
    for part, listed in parts.items():
        if not named or part in named:
            listed[:] = [
                each._replace(routes=each.routes + routes) if each.name == row.name else each for each in listed
            ]
            if row.wheels or row.opaque:
                listed.extend([row] if any(each.name == row.name for each in listed) else [])


def _without_extras(marker: str) -> str | None:
    return re.sub(r"""extra\s*[=!]=\s*["'][\w.-]+["']""", ALWAYS, marker) or None


def _to_python_marker(specifiers: str) -> str:
    clauses = (re.sub(r"([<>=!~]+)(.*)", r"python_full_version \1 '\2'", clause) for clause in specifiers.split(","))
    return " and ".join(clauses)
