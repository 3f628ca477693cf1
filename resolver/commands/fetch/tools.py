"""The tools that build an editable project. Its install leads to one checkout, so its wheel cannot be carried."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from resolver.files import read_if_text
from resolver.findings import Outage, Refusal, error
from resolver.index.metadata import parse_metadata
from resolver.index.remote_zip import read_local_metadata
from resolver.install.carried import CarriedFiles
from resolver.install.installer import Installer
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.solvers.pip.wheels import python_floor_admits
from resolver.spec.links import Link

# What pip gives a project that names no tools for its build.
_USUAL_TOOLS = ("setuptools", "wheel")
# A backend names further tools only once it runs, and each round finds one.
_ROUNDS = 5


def gather_tools(pin: PipPin, carried: CarriedFiles, pip: Installer, wheels: Path) -> None:
    """Put the wheels of the project's tools, as the target needs them, into `wheels`."""
    try:
        project = tomllib.loads(read_if_text(Link(pin.url).locate(carried.root) / "pyproject.toml") or "")
    except tomllib.TOMLDecodeError as cause:
        raise Refusal(error("cannot-carry", f"its pyproject.toml is not valid: {cause}")) from cause
    tools = list(project.get("build-system", {}).get("requires", _USUAL_TOOLS))
    for left in reversed(range(_ROUNDS)):
        if tools:
            pip.make_wheels(carried.lock, ["--", *tools], wheels)
        try:
            pip.try_editable(pin.link, wheels)
            break
        except Outage as failure:
            lacking = re.search(r"No matching distribution found for (.+)", failure.findings[0].message)
            if not (lacking and left) or lacking[1] in tools:
                raise
            tools.append(lacking[1])
    # pip went by this machine's markers.
    asked: set[str] = set()
    while needs := set(_list_lacking(tools, wheels, carried.lock)) - asked:
        asked |= needs
        pip.make_wheels(carried.lock, ["--", *sorted(needs)], wheels)


def _list_lacking(tools: list[str], wheels: Path, lock: Lock) -> Iterator[str]:
    """Yield what the target needs beside the wheels, without its marker. Raise Refusal if one is not for its Python."""
    present = [parse_metadata(read_local_metadata(wheel, wheel.name)) for wheel in wheels.glob("*.whl")]
    python = lock.target.interpreter
    for each in present:
        if not python_floor_admits(each.requires_python, python.full):
            message = (
                f"this machine's Python takes the tool {each.name} {each.version}, which is not for Python {python}"
            )
            raise Refusal(error("cannot-carry", message))
    names = {canonicalize_name(each.name) for each in present}
    for line in (*tools, *(line for each in present for line in each.requires)):
        try:
            need = Requirement(line)
        except InvalidRequirement as cause:
            raise Refusal(error("cannot-carry", f"a tool of its build is named wrongly: {cause}")) from cause
        if (
            need.marker
            and canonicalize_name(need.name) not in names
            and need.marker.evaluate({**lock.target.markers(), "extra": ""})
        ):
            need.marker = None
            yield str(need)
