"""The values that name packages: requirements, by version or by link, and the indexes that names are bound to."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from resolver.findings import BadValue
from resolver.matrix.loading import Knowledge
from resolver.target import Platform

_BARE_LINK = re.compile(r"[./~]|[A-Za-z]:[/\\]|[a-z+]+://|file:|[\w./+-]+\.(whl|tar\.gz|zip)$")


class Binding(NamedTuple):
    #: A package's name, in which `*` stands for any text.
    pattern: str
    url: str

    def __str__(self) -> str:
        return f"{self.pattern} {self.url}"


def add_project_name(text: str, home: Path) -> str:
    """Return `name @ link` for pip's forms that leave the name out: `./tool[extra]`, `-e .` or an address."""
    flag = re.match(r"(-e|--editable)[ =]\s*", text)
    rest = text[flag.end() :] if flag else text
    if not flag and not _BARE_LINK.match(rest):
        return text
    from dataclasses import replace

    from resolver.spec.links import Link
    from resolver.spec.paths import read_project_name

    parts = re.fullmatch(r"(?:(\w[\w.-]*)(\[.*?\])?\s*@\s*)?(.*?)(\[[\w, .-]*\])?(\s+;.*|;\s.*)?", rest, re.DOTALL)
    assert parts
    link = Link.parse(parts[3])
    if flag:
        link = Link.parse(str(replace(link, editable=True)))
    egg = re.search(r"[#&]egg=([\w.-]+)", parts[3])
    name = parts[1] or (egg and egg[1]) or read_project_name(link, home)
    if not name:
        guess = link.url.rpartition("/")[2].removesuffix(".git") if link.is_git else "name"
        raise BadValue(f"{link.url} does not say which package it holds", f'Write "{guess} @ {link}".')
    return f"{name}{parts[2] or parts[4] or ''} @ {link} {parts[5] or ''}".strip()


def parse_requirement(text: str, known: Knowledge) -> Requirement:

    try:
        parsed = Requirement(text)
        if parsed.marker:
            parsed.marker.evaluate()
    except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName) as cause:
        # What follows an address's scheme can hold a password.
        text = re.sub(r"://.*", "://...", text, flags=re.DOTALL)
        guess = re.sub(r"^([\w.\[\]-]+)\s*[= ]\s*(?=[0-9])", r"\1==", text)
        if re.match(r"[<>=!~]", text):
            hint = 'A comma splits a list in brackets: quote the whole requirement, as in "numpy>=1.24,<2".'
        else:
            hint = f"Did you mean `{guess}`?" if guess != text else 'Write it as pip does: "transformers>=4.45".'
        raise BadValue(f"`{text}` is not a requirement: {str(cause).splitlines()[0]}", hint) from None
    parsed.name = canonicalize_name(parsed.name)
    parsed.extras = {canonicalize_name(extra) for extra in parsed.extras}
    if parsed.url:
        from resolver.spec.links import Link

        if parsed.name == "torch":
            message = "torch cannot be given by address among the packages, where its build would be unknown"
            raise BadValue(message, "Give the wheel's URL or path as the value of the key `torch`.", "unsupported")
        parsed.url = str(Link.parse(parsed.url))
    return parsed


def split_channel(match_spec: str) -> tuple[str, str]:
    """Return the channel that a match spec names, if any, and the rest. The target decides the channel's platform."""
    channel, _, rest = match_spec.rpartition("::")
    return re.sub(f"/(noarch|{'|'.join(Platform)})$", "", channel), rest


def parse_constraint(text: str, known: Knowledge) -> Requirement:
    parsed = parse_requirement(text, known)
    if parsed.extras:
        raise BadValue(f"`{parsed}` has extras, and a constraint installs nothing", "Put it in `packages`.")
    return parsed


def parse_project_name(text: str, known: Knowledge) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?", text, re.ASCII):
        raise BadValue("it takes the names of packages, with no version or address", "Put those in `packages`.")
    return canonicalize_name(text)


def parse_binding(text: str, known: Knowledge) -> Binding:
    from resolver.spec.links import parse_page_address

    pattern, _, url = text.partition(" ")
    if not re.fullmatch(r"\**[A-Za-z0-9][\w.*-]*", pattern, re.ASCII):
        hint = "Write `name: address` or `prefix-*: address`. ENVRESOLVE_INDEX_URL replaces the main index."
        raise BadValue("each key must be a package's name", hint)
    return Binding(canonicalize_name(pattern), parse_page_address(url.strip()))
