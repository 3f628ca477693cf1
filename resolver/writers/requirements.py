"""requirements.txt, from which pip and uv install the same files, and the files of the steps after it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath
from typing import TypeVar
from urllib.parse import quote

from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.lock.steps import LockStep, split_into_steps
from resolver.writers.header import render_header
from resolver.writers.shells import Shell

P = TypeVar("P", bound=PurePath)


def render(lock: Lock, step: LockStep | None = None) -> str:
    """Return the file of one step, by default the first."""
    step = step or split_into_steps(lock)[0]
    options = list_index_options(lock, step.pins)
    needed_by: dict[str, list[str]] = {}
    for pin in lock.packages:
        for name in pin.dependencies:
            needed_by.setdefault(name, []).append(pin.name)

    when = " after conda's packages" if lock.conda else ""
    if step.name:
        when = " after the steps before it"
    where = ", from the spec's folder," if any(pin.is_relative for pin in step.pins) else ""
    lines = [*render_header(lock), f"# Install{when}{where} with: {format_install_command(lock, step, '<this file>')}"]
    if not step.name:
        lines += describe_later_steps(lock)
    lines.append("")
    if options:
        lines += [*options, ""]
    for pin in step.pins:
        for requirement in format_pin(pin):
            lines += [f"{requirement} \\", f"    --hash=sha256:{pin.sha256}"] if pin.sha256 else [requirement]
        if pin.name in needed_by:
            lines.append(f"    # via {', '.join(needed_by[pin.name])}")
    return "\n".join(lines) + "\n"


def locate_step_file(output: P, step: LockStep) -> P:
    """Return a later step's path, such as requirements.compile.txt beside requirements.txt."""
    return output.with_name(f"{output.stem}.{step.name}.txt") if step.name else output


def format_install_command(lock: Lock, step: LockStep, file: str) -> str:
    """Return the install command for the target's shell. `file` is quoted already."""
    command = " ".join(["pip install", *step.flags, "-r", file])
    return Shell.of_platform(lock.target.platform).add_variables(step.env, command)


def describe_later_steps(lock: Lock) -> list[str]:
    """Return comments for the first file, which alone does not make the whole environment."""
    output = PurePath(lock.output)
    comments = []
    for step in split_into_steps(lock)[1:]:
        names = ", ".join(pin.name for pin in step.pins)
        comments.append(f"# Then install {quote(locate_step_file(output, step).name)}, which holds {names}.")
    return comments


def list_index_options(lock: Lock, pins: Sequence[PipPin] | None = None) -> list[str]:
    """Return the options for the first step, or for `pins` if they are given."""
    pins = split_into_steps(lock)[0].pins if pins is None else pins
    # One find-links page a project, never --extra-index-url: PyTorch's index also holds stale copies
    # of other projects, and uv would take those.
    options = [f"--index-url {lock.index}"] if lock.index else []
    options += [f"--find-links {pin.page}" for pin in pins if pin.page and not pin.needs_url]
    # A wheel of the same release, uploaded later or fit for this machine only, would fail the hash.
    options += [f"--no-binary {pin.name}" for pin in pins if pin.source and not pin.needs_url]
    return options


def format_pin(pin: PipPin) -> list[str]:
    """Return the requirements that pin a package, each to be followed by its hash if it has one."""
    if pin.is_editable:
        return [f"-e {pin.link}"]
    if pin.is_relative:
        return [pin.link]
    version = f" @ {pin.link}" if pin.needs_url else f"=={pin.version}"
    # Before 24.0, pip takes another package's need of `name[extra]` for one that is not pinned.
    return [f"{pin.name}{version}", *(f"{pin.name}[{extras}]{version}" for extras in pin.extras)]
