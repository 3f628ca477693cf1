"""pylock.toml (PEP 751): an environment for its default groups, and one for each further extra or group."""

from __future__ import annotations

import re

from packaging.utils import canonicalize_name

from resolver.readers import pep508, poetry
from resolver.readers.declared import ALWAYS, NEVER, Declared, DeclaredEnvironment, Step, Wanted
from resolver.readers.generated import as_generated
from resolver.readers.toml_tables import Value, load

_PART = r"""["']([\w.-]+)["']\s+(not\s+)?in\s+(?:extras|dependency_groups)"""


def read(file: str, text: str) -> Declared:
    root = load(file, text)
    limit = " or ".join(f"({item.text})" for item in root.get("environments").items())
    wanted = tuple(map(_wanted, root.get("packages").items()))
    python = poetry.constraint(root.get("requires-python").text) or ""
    usual = {item.text for item in root.get("default-groups").items()}
    parts = dict.fromkeys(name for each in wanted for name, _ in re.findall(_PART, each.marker or ""))
    environments = []
    for part in ("", *parts):
        step = Step(tuple(_chosen(each, {*usual, part}) for each in wanted), solved=True, no_deps=True)
        title = f"extra or group {part}" if part else ""
        environments.append(DeclaredEnvironment((step,), title, python, marker=limit or None))
    return Declared(tuple(as_generated(each, text) for each in environments))


def _chosen(wanted: Wanted, parts: set[str]) -> Wanted:
    """With its marker's tests for extras and groups settled."""

    def settled(match: re.Match[str]) -> str:
        return ALWAYS if (match[1] in parts) != bool(match[2]) else NEVER

    return wanted._replace(marker=re.sub(_PART, settled, wanted.marker)) if wanted.marker else wanted


def _wanted(row: Value) -> Wanted:
    name, version = row.get("name").text, row.get("version").text
    wanted = Wanted(canonicalize_name(name), f"{name}=={version}", row.place, marker=row.get("marker").text or None)
    files = [*row.get("wheels").items(), row.get("archive")]
    locations = [str(file.value.get("url") or file.value.get("path")) for file in files if isinstance(file.value, dict)]
    wheels = tuple(filter(pep508.wheel_name, locations))
    if not wheels:
        return (
            pep508.with_versions(wanted, f"=={version}")
            if row.get("sdist") and pep508.is_version(version)
            else wanted._replace(opaque=True)
        )
    return pep508.located(wanted, wheels[0])._replace(wheels=wheels)
