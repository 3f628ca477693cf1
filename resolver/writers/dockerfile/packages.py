"""The instructions that install a lock's packages."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from resolver.findings import Refusal, error
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.lock.steps import LockStep, split_into_steps
from resolver.lock.subset import list_exact_flags, list_plain_http_hosts, make_subset
from resolver.writers import explicit, requirements
from resolver.writers.dockerfile.steps import PREFIX, mount_tool
from resolver.writers.dockerfile.syntax import format_command, format_run, format_run_with_file, quote_word

#: The stage that has a GPU toolkit.
DEVEL = "devel"
# A secret is there for one instruction, if the builder was given it, and enters no layer.
_NETRC = "type=secret,id=netrc,target=/root/.netrc"
_PIP_SECRETS = (_NETRC, "type=secret,id=pip.conf,target=/etc/pip.conf")
_SSH = ("type=ssh", "type=secret,id=known_hosts,target=/etc/ssh/ssh_known_hosts")
# By its full path: a base's SHELL may be a login shell, which puts another Python first.
_PIP = f"{PREFIX}/bin/python -m pip"


def install(lock: Lock, pins: Sequence[PipPin], name: str, keep_wheels: bool = False) -> str:
    """Return the instruction that installs pins of one step.

    `keep_wheels` also leaves what was built for `install_built`.
    """
    # The sources stay out of the image, so nothing can be editable.
    part = make_subset(lock, (replace(pin, source=pin.source and replace(pin.source, editable=False)) for pin in pins))
    step, file = split_into_steps(part)[-1], f"/tmp/{name}.txt"
    trusted = (f"--trusted-host={host}" for host in list_plain_http_hosts(part))
    settings = "".join(f"{quote_word(f'{key}={value}')} " for key, value in step.env.items())
    verb = f"wheel --wheel-dir {_name_wheel_folder(step)}" if keep_wheels else "install"
    flags = format_command("--no-cache-dir", *list_exact_flags(step), *trusted, "-r", file)
    prefix = f"env {settings}" if settings else ""
    commands = [f"{prefix}{_PIP} {verb} {flags}"]
    if keep_wheels:
        commands.append(_install_from_wheels(step))
    if context := _list_mounts(pins):
        # Builds write beside their sources, and the mounts are read-only.
        commands = ["cp -r /mnt/context /tmp/context", "cd /tmp/context", *commands, "cd /", "rm -rf /tmp/context"]
    lines = _strip_lines(requirements.render(part, step))
    ssh = _SSH if any(pin.url.startswith("git+ssh:") for pin in pins) else ()
    return format_run_with_file(file, lines, *commands, f"rm {file}", mounts=[*_PIP_SECRETS, *ssh, *context])


def install_built(step: LockStep) -> str:
    mount = f"type=bind,from={DEVEL},source={_name_wheel_folder(step)},target={_name_wheel_folder(step)}"
    return format_run(_install_from_wheels(step), mounts=[mount])


def install_conda(lock: Lock, names: Collection[str], name: str, verb: str) -> str:
    part = replace(lock, conda=tuple(pin for pin in lock.conda if pin.name in names), packages=())
    file = f"/tmp/{name}.txt"
    commands = (
        f"micromamba {verb} --yes --no-rc --root-prefix /tmp/mamba --prefix {PREFIX} --file {file}",
        f"rm -rf {file} /tmp/mamba /root/.cache/conda",
    )
    return format_run_with_file(
        file, _strip_lines(explicit.render(part)), *commands, mounts=[mount_tool("micromamba"), _NETRC]
    )


def _name_wheel_folder(step: LockStep) -> str:
    return f"/wheels/{step.name}"


def _install_from_wheels(step: LockStep) -> str:
    return f"{_PIP} install --no-cache-dir --no-deps --no-index {_name_wheel_folder(step)}/*.whl"


def _list_mounts(pins: Sequence[PipPin]) -> list[str]:
    """Return the mounts of the local paths among the pins."""
    for pin in pins:
        if re.match(r"(git\+)?file:", pin.url) or (pin.is_relative and ".." in PurePosixPath(pin.url).parts):
            message = f"{pin.name} comes from {pin.url}, which a build cannot see: it is outside the spec's folder"
            raise Refusal(error("outside-context", message, "Move it below the spec, and name it as `./path`."))
    paths = sorted({str(PurePosixPath(pin.url)) for pin in pins if pin.is_relative})
    # A mount's options cannot be quoted, so an unusual name comes with the whole context.
    if not all(re.fullmatch(r"\w[\w./+-]*", path, re.ASCII) for path in paths):
        return ["type=bind,target=/mnt/context"]
    return [f"type=bind,source={path},target=/mnt/context/{path}" for path in paths]


def _strip_lines(text: str) -> list[str]:
    """Return a file's lines without comments, continuations, or the credentials that someone may have edited into a
    lock.
    """
    lines = (line.strip() for line in re.sub(r" \\\n +", " ", text).split("\n"))
    return [re.sub(r"(https?://)[^/\s]*@", r"\1", line) for line in lines if line and not line.startswith("#")]
