"""env.yml, for conda, mamba and micromamba."""

from __future__ import annotations

import json
import re
from pathlib import PurePath

from resolver.lock import Lock
from resolver.lock.steps import split_into_steps
from resolver.spec.model import DEFAULT_CHANNEL
from resolver.versions import Cuda
from resolver.writers import requirements
from resolver.writers.header import render_header
from resolver.writers.shells import Shell

_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")


def render(lock: Lock) -> str:
    names = list_channels(lock)
    lines = [*render_header(lock), f"# Create with: {format_create_command(lock, '<this file>')}"]
    if _get_cuda(lock):
        lines.append("# CONDA_OVERRIDE_CUDA lets it install on a machine with no GPU.")
    if lock.packages:
        lines.append("# PIP_NO_DEPS keeps pip from judging conda's packages.")
    lines += [
        *requirements.describe_later_steps(lock),
        "",
        f"name: {_render_scalar(get_environment_name(lock))}",
        "channels:",
        # There is no `nodefaults`: conda 26 asks for a channel of that name, which a mirror lacks.
        *(f"  - {_render_scalar(name)}" for name in names),
        "dependencies:",
    ]
    for pin in lock.conda:
        channel = "" if pin.channel == names[0] else f"{pin.channel}::"
        lines.append(f"  - {_render_scalar(f'{channel}{pin.name}={pin.version}={pin.build}')}")
    if pins := split_into_steps(lock)[0].pins:
        wheels = (f"{each} --hash=sha256:{pin.sha256}" for pin in pins for each in requirements.format_pin(pin))
        lines.append("  - pip:")
        lines += [
            f"      - {_render_scalar(each)}"
            for each in ("--require-hashes", *requirements.list_index_options(lock), *wheels)
        ]
    if lock.env:
        lines.append("variables:")
        lines += [f"  {_quote(name)}: {_quote(value)}" for name, value in lock.env.items()]
    return "\n".join(lines) + "\n"


def list_channels(lock: Lock) -> list[str]:
    """Return the lock's channels, in the spec's order."""
    used = {pin.channel for pin in lock.conda}
    listed = lock.spec.get("channels") or [DEFAULT_CHANNEL]
    return list(dict.fromkeys([*(name for name in listed if name in used), *sorted(used)]))


def get_environment_name(lock: Lock) -> str:
    stem = lock.project or PurePath(lock.spec_file).stem
    usual = f"{stem}-{lock.target_name}" if lock.target_name else stem
    return re.sub(r"[^\w.-]", "-", str(lock.spec.get("name") or usual))


def format_create_command(lock: Lock, file: str) -> str:
    cuda = _get_cuda(lock)
    settings = {"CONDA_OVERRIDE_CUDA": str(cuda)} if cuda else {}
    if lock.packages:
        settings["PIP_NO_DEPS"] = "1"
    return Shell.of_platform(lock.target.platform).add_variables(settings, f"conda env create -f {file}")


def _get_cuda(lock: Lock) -> Cuda | None:
    return Cuda.of_variant(lock.build["variant"])


def _render_scalar(text: str) -> str:
    """Quote the text unless every YAML reader takes it for this text.

    A word alone might read as a number, or as `no`.
    """
    is_plain = re.fullmatch(r"(--|_*)[a-z][\w.+!=/@%: -]*", text, re.ASCII) and not re.search(r"[: ]$|: ", text)
    return text if is_plain and text.lower() not in _WORDS else json.dumps(text)


def _quote(text: str) -> str:
    """Return any line of text as YAML. JSON's escapes would split a character beyond U+FFFF in two."""
    return json.dumps(text, ensure_ascii=False)
