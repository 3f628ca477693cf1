"""One package as conda spells it: a match spec, or a file's address.

py-rattler has a parser, but importing it takes as long as the whole of `check` may.
"""

from __future__ import annotations

import re
from urllib.parse import unquote

from resolver.findings import BadValue, Place
from resolver.readers.declared import UNKNOWN, DeclaredRequirement, check_limits, parse_channel_name

_SPEC = re.compile(r"(?:(\S+)::)?(\w[\w.+-]*)\s*([^\[]*?)\s*(?:\[(.*)\])?")
_FILE = r"(?:(.*)/)?([^/]+)-([^/-]+)-([^/-]+)\.(?:conda|tar\.bz2)(?:#.*)?"
_VERSION_AND_BUILD = re.compile(r"(\S*[^\s=<>!~,|])(?:=|\s+)([^\s=<>,|]+)")
_CLAUSE = re.compile(r"(==|[<>!~]=|[<>=]|)([0-9]{1,200}(?:\.[0-9]{1,200})*)(\.?\*)?")


def parse(text: str, place: Place) -> DeclaredRequirement:
    """Parse one of conda's package lines, or raise BadValue."""
    text = check_limits(text.strip())
    if file := parse_file_address(text, place):
        return file
    match = _SPEC.fullmatch(text)
    if " - " in text:
        raise BadValue(f"`{text}` is a list run into one line", "Indent its lines alike, or write `- pip:`.", "syntax")
    if match is None:
        raise BadValue(f"`{text}` is not a conda package", "Write it as `name=version`.", "syntax")
    keys = dict(re.findall(r"""(\w+)\s*=\s*["']?((?<=["'])[^"']*|[^,\s]*)""", match[4] or ""))
    version, build = split_version_and_build(match[3])
    channel = keys.get("channel", match[1])
    requirement = DeclaredRequirement(
        match[2].lower(),
        text,
        place,
        build=keys.get("build", build),
        channel=channel and parse_channel_name(channel),
        location=text,
    )
    return apply_version(requirement, keys.get("version", version))


def split_version_and_build(text: str) -> tuple[str, str | None]:
    rest = re.sub(r"\s*([,|])\s*|(?<=[=<>])\s+", r"\1", text)
    parts = _VERSION_AND_BUILD.fullmatch(rest)
    version, build = parts.groups() if parts else (rest, None)
    if build and re.fullmatch(r"=[^=,|]+", version):
        # Before a build string, one equals sign is exact.
        version = f"={version}"
    return version, build


def parse_file_address(address: str, place: Place) -> DeclaredRequirement | None:
    file = re.fullmatch(_FILE, unquote(address)) if re.search(r"\.(conda|tar\.bz2)(#|$)", address) else None
    if file is None:
        return None
    requirement = DeclaredRequirement(
        file[2].lower(),
        address,
        place,
        build=file[4],
        channel=file[1] and parse_channel_name(file[1]),
        location=f"{file[2]}={file[3]}={file[4]}",
    )
    return apply_version(requirement, f"=={file[3]}")


def apply_version(requirement: DeclaredRequirement, version: str) -> DeclaredRequirement:
    """Turn conda's range into PEP 440's. Versions that only conda can order, such as `9e`, make it opaque."""
    alternatives = "".join(version.split()).split("|")
    ranges = [list(map(_convert_clause, alternative.split(","))) for alternative in alternatives]
    if any(UNKNOWN in clauses for clauses in ranges):
        return requirement._replace(opaque=True)
    return requirement._replace(versions="|".join(",".join(filter(None, clauses)) for clauses in ranges))


def parse_subdir(address: str) -> str | None:
    match = re.search(r"/((?:linux|win|osx)-\w+)/[^/]+$", address)
    return match[1] if match else None


def _convert_clause(text: str) -> str:
    if text.lstrip("=") in ("", "*"):
        return ""
    match = _CLAUSE.fullmatch(text)
    if match is None:
        return UNKNOWN
    sign, number, star = match.groups()
    if sign == "=" or (star and sign in ("", "==")):
        return f"=={number}.*"
    if sign == "~=" and "." not in number:
        return UNKNOWN
    if star and sign == "!=":
        return f"!={number}.*"
    return f"{sign or '=='}{number}"
