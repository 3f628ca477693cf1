"""One requirement as pip reads it: a name with versions, a URL or a path.

packaging parses it. This module adds what pip takes beyond PEP 508: bare paths, URLs and variables.
"""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from resolver.findings import BadValue, Place
from resolver.readers.declared import UNKNOWN, DeclaredRequirement, check_limits

_NAME = r"[^\W_][\w.-]*"
_LOCATION = r"[a-z][a-z0-9+]*://|file:|[./~\\$]|[A-Za-z]:[\\/]|[\w.+-]+[/\\]|[^\s@=]+\.(whl|zip|tar\.gz|tgz)$"
_LEGACY = r"((?:[<>]=?|~=)\s*[0-9][\w.]*?)(?:\.\*|\+[\w.]+)(?=\s*(?:,|\)|$))"


class WheelName(NamedTuple):
    name: str
    version: str
    label: str | None
    python: str
    abi: str
    platform: str


def parse_wheel_name(location: str) -> WheelName | None:
    file = re.split(r"[/\\]", unquote(re.split(r"[#?]", location)[0]))[-1]
    match = re.fullmatch(r"([\w.]+)-([0-9][\w.!]*)(?:\+([\w.]+))?(?:-[0-9]\w*)?-([\w.]+)-([\w.]+)-([\w.]+)\.whl", file)
    if match is None or not is_version(match[2]):
        return None
    return WheelName(canonicalize_name(match[1]), match[2], match[3] and match[3].lower(), match[4], match[5], match[6])


def is_version(text: str) -> bool:
    try:
        Version(text)
    except InvalidVersion:
        return False
    return True


def parse(text: str, place: Place) -> DeclaredRequirement:
    """Parse one requirement, or raise BadValue."""
    text = check_limits(text.strip())
    # In a URL a semicolon is an ordinary character, unless a space stands beside it.
    separator = r"\s;|;\s" if "://" in text.partition(";")[0] else ";"
    body, *marker = (part.strip() for part in re.split(separator, text, maxsplit=1))
    line = DeclaredRequirement("", text, place, marker=marker[0] if marker and marker[0] else None)
    if body.startswith(UNKNOWN) or re.match(_LOCATION, body):
        return apply_location(line, body)
    # pip takes spaces in the path after `@`, and variables anywhere. packaging is given the rest.
    head, at_sign, location = body.partition("@")
    if at_sign:
        return apply_location(_parse_name(line, head), location.strip())
    if UNKNOWN in body or "${" in body:
        return _parse_name(line, re.split(r"[\0$<>=!~]", body)[0].rstrip("-_."))._replace(opaque=True)

    versioned = re.sub(_LEGACY, r"\1", body)
    requirement = _parse_with_packaging(text, f"{versioned};{marker[0]}" if marker else versioned)
    line = _apply_name(line, requirement)
    if any(clause.operator == "===" and not is_version(clause.version) for clause in requirement.specifier):
        raise BadValue(f"`{text}` is not a requirement: `===` is not followed by a version", code="syntax")
    as_typed = sorted(map(str, requirement.specifier), key=body.replace(" ", "").find)
    return apply_versions(line, ",".join(as_typed))


def _parse_name(requirement: DeclaredRequirement, name_and_extras: str) -> DeclaredRequirement:
    return _apply_name(requirement, _parse_with_packaging(requirement.text, name_and_extras))


def _apply_name(line: DeclaredRequirement, requirement: Requirement) -> DeclaredRequirement:
    extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    return line._replace(name=canonicalize_name(requirement.name), extras=extras)


def _parse_with_packaging(typed: str, text: str) -> Requirement:
    try:
        return Requirement(text)
    except (InvalidRequirement, InvalidSpecifier) as cause:
        guess = re.fullmatch(r"([\w.-]+)\s*[= ]\s*([0-9][\w.+]*)", text)
        hint = f"Did you mean `{guess[1]}=={guess[2]}`?" if guess else ""
        raise BadValue(f"`{typed}` is not a requirement: {str(cause).splitlines()[0]}", hint, "syntax") from None


def is_legacy(text: str) -> bool:
    """Return whether the requirement has a range such as `>=2.2+cu121` or `>=2.*`, which pip took until 24.1."""
    return "@" not in text and bool({*"<>~"} & {*text}) and bool(re.search(_LEGACY, text.partition(";")[0]))


def apply_location(requirement: DeclaredRequirement, location: str) -> DeclaredRequirement:
    if wheel := parse_wheel_name(location):
        return requirement._replace(
            name=wheel.name, versions=f"=={wheel.version}", label=wheel.label, wheels=(location,), location=location
        )
    egg = re.search(rf"[#&]egg=({_NAME})", location)
    name = requirement.name or (canonicalize_name(egg[1]) if egg else "")
    return requirement._replace(name=name, opaque=True, location=location)


def apply_link(requirement: DeclaredRequirement, location: str, editable: bool) -> DeclaredRequirement:
    """Return the requirement with the place that a project's table gives it."""
    text = f"{requirement.name}{requirement.extras} @ {location}"
    return apply_location(requirement._replace(text=text, editable=editable), location)


def apply_versions(requirement: DeclaredRequirement, versions: str) -> DeclaredRequirement:
    """Return the requirement with a valid range, and with the local label kept apart from it."""
    versions = "".join(versions.split()).replace("===", "==").replace("==v", "==")
    clauses = [clause.partition("+") for clause in versions.split(",") if clause]
    label = next((label for public, _, label in clauses if label and public.startswith("==")), None)
    # `!=2.8.0+cpu` rules out one build, and not the release.
    public = ",".join(public for public, plus, _ in clauses if not (plus and public.startswith("!=")))
    return requirement._replace(versions=public, label=label and label.lower())
