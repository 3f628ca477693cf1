"""The instructions that install a lock's packages."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from resolver.findings import Refusal, error
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.lock.steps import LockStep, split_into_steps
from resolver.lock.subset import list_exact_flags, list_plain_http_hosts, make_subset
from resolver.writers import explicit, requirements
from resolver.writers.header import LIST_HEADER
from resolver.writers.image.instructions import FILES, PREFIX, SOURCES, Run, format_command, quote_word

# Apptainer's builds share /tmp with the host.
_SCRATCH = f"{FILES}/scratch"
# By its full path: a base's SHELL may be a login shell, which puts another Python first.
_PIP = f"{PREFIX}/bin/python -m pip"


def install(lock: Lock, pins: Sequence[PipPin], name: str, keep_wheels: bool = False) -> Run:
    """Return the instruction that installs pins of one step.

    `keep_wheels` also leaves what was built for `install_built`.
    """
    # The sources stay out of the image, so nothing can be editable.
    part = make_subset(lock, (replace(pin, source=pin.source and replace(pin.source, editable=False)) for pin in pins))
    step, file = split_into_steps(part)[-1], f"{FILES}/{name}.txt"
    trusted = (f"--trusted-host={host}" for host in list_plain_http_hosts(part))
    settings = "".join(f"{quote_word(f'{key}={value}')} " for key, value in step.env.items())
    verb = f"wheel --wheel-dir {_name_wheel_folder(step)}" if keep_wheels else "install"
    flags = format_command("--no-cache-dir", *list_exact_flags(step), *trusted, "-r", file)
    prefix = f"env {settings}" if settings else ""
    commands = [f"{prefix}{_PIP} {verb} {flags}"]
    if keep_wheels:
        commands.append(_install_from_wheels(step))
    if sources := _list_sources(pins):
        # Builds write beside their sources, which may be mounted read-only.
        commands = [f"cp -r {SOURCES} {_SCRATCH}", f"cd {_SCRATCH}", *commands, "cd /", f"rm -rf {_SCRATCH}"]
    ssh = ("ssh",) if any(pin.url.startswith("git+ssh:") for pin in pins) else ()
    files = {f"{name}.txt": _make_list(requirements.render(part, step))}
    return Run(tuple(commands), files=files, secrets=("netrc", "pip.conf", *ssh), sources=sources)


def install_built(step: LockStep) -> Run:
    return Run((_install_from_wheels(step),), built=_name_wheel_folder(step))


def install_conda(lock: Lock, names: Collection[str], name: str, verb: str, mirrors: Mapping[str, str]) -> Run:
    def move(pin: CondaPin) -> CondaPin:
        home = next((home for home in mirrors if pin.url.startswith(home)), None)
        return replace(pin, url=mirrors[home] + pin.url.removeprefix(home)) if home else pin

    part = replace(lock, conda=tuple(move(pin) for pin in lock.conda if pin.name in names), packages=())
    commands = (
        f"micromamba {verb} --yes --no-rc --root-prefix {_SCRATCH} --prefix {PREFIX} --file {FILES}/{name}.txt",
        f"rm -rf {_SCRATCH} /root/.cache/conda",
    )
    files = {f"{name}.txt": _make_list(explicit.render(part))}
    return Run(commands, files=files, tools=("micromamba",), secrets=("netrc",))


def _name_wheel_folder(step: LockStep) -> str:
    return f"/wheels/{step.name}"


def _install_from_wheels(step: LockStep) -> str:
    return f"{_PIP} install --no-cache-dir --no-deps --no-index {_name_wheel_folder(step)}/*.whl"


def _list_sources(pins: Sequence[PipPin]) -> tuple[str, ...]:
    """Return the local paths among the pins."""
    for pin in pins:
        if re.match(r"(git\+)?file:", pin.url) or (pin.is_relative and ".." in PurePosixPath(pin.url).parts):
            message = f"{pin.name} comes from {pin.url}, which a build cannot see: it is outside the spec's folder"
            raise Refusal(error("outside-context", message, "Move it below the spec, and name it as `./path`."))
    return tuple(sorted({str(PurePosixPath(pin.url)) for pin in pins if pin.is_relative}))


def _make_list(text: str) -> str:
    """Return a file without its continuations, the credentials that someone may have edited into a lock, and its
    comments, a change to which would have the layer built again.
    """
    lines = (line.strip() for line in re.sub(r" \\\n +", " ", text).split("\n"))
    kept = (re.sub(r"(https?://)[^/\s]*@", r"\1", line) for line in lines if line and not line.startswith("#"))
    return "\n".join([LIST_HEADER, *kept]) + "\n"
