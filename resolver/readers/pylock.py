"""pylock.toml (PEP 751): an environment for its default groups, and one for each further extra or group."""

from __future__ import annotations

import re

from packaging.utils import canonicalize_name

from resolver.readers import pep508, poetry
from resolver.readers.declared import ALWAYS, NEVER, DeclaredEnvironment, DeclaredFile, DeclaredRequirement, InstallStep
from resolver.readers.generated import apply_header
from resolver.toml_text import TomlValue, load_toml

_PART = r"""["']([\w.-]+)["']\s+(not\s+)?in\s+(?:extras|dependency_groups)"""


def read(file: str, text: str) -> DeclaredFile:
    root = load_toml(file, text)
    limit = " or ".join(f"({item.text})" for item in root.get("environments").items())
    requirements = tuple(map(_read_package, root.get("packages").items()))
    python = poetry.convert_constraint(root.get("requires-python").text) or ""
    usual = {item.text for item in root.get("default-groups").items()}
    parts = dict.fromkeys(
        name for requirement in requirements for name, _ in re.findall(_PART, requirement.marker or "")
    )
    environments = []
    for part in ("", *parts):
        step = InstallStep(
            tuple(_settle_groups(requirement, {*usual, part}) for requirement in requirements),
            solved=True,
            no_deps=True,
        )
        title = f"extra or group {part}" if part else ""
        environments.append(DeclaredEnvironment((step,), title, python, marker=limit or None))
    return DeclaredFile(tuple(apply_header(environment, text) for environment in environments))


def _settle_groups(requirement: DeclaredRequirement, parts: set[str]) -> DeclaredRequirement:
    """Return the requirement with its marker's tests for extras and groups settled."""

    def settled(match: re.Match[str]) -> str:
        return ALWAYS if (match[1] in parts) != bool(match[2]) else NEVER

    return (
        requirement._replace(marker=re.sub(_PART, settled, requirement.marker)) if requirement.marker else requirement
    )


def _read_package(row: TomlValue) -> DeclaredRequirement:
    name, version = row.get("name").text, row.get("version").text
    requirement = DeclaredRequirement(
        canonicalize_name(name), f"{name}=={version}", row.place, marker=row.get("marker").text or None
    )
    files = [*row.get("wheels").items(), row.get("archive")]
    locations = [str(file.value.get("url") or file.value.get("path")) for file in files if isinstance(file.value, dict)]
    wheels = tuple(filter(pep508.parse_wheel_name, locations))
    if not wheels:
        return (
            pep508.apply_versions(requirement, f"=={version}")
            if row.get("sdist") and pep508.is_version(version)
            else requirement._replace(opaque=True)
        )
    return pep508.apply_location(requirement, wheels[0])._replace(wheels=wheels)
