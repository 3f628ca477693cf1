"""env.yml, for conda, mamba and micromamba."""

from __future__ import annotations

import json
import re
from pathlib import PurePath

from resolver.lock import Lock
from resolver.lock.steps import steps
from resolver.target import Platform
from resolver.versions import Cuda
from resolver.writers import requirements
from resolver.writers.header import header

_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")


def render(lock: Lock) -> str:
    names = channels(lock)
    lines = [*header(lock), f"# Create with: {create_command(lock, '<this file>')}"]
    if _cuda(lock):
        lines.append("# CONDA_OVERRIDE_CUDA lets it install on a machine with no GPU.")
    if lock.packages:
        lines.append("# PIP_NO_DEPS keeps pip from judging conda's packages.")
    lines += [
        *requirements.later_comments(lock),
        "",
        f"name: {_scalar(environment_name(lock))}",
        "channels:",
        *(f"  - {_scalar(name)}" for name in (*names, "nodefaults")),
        "dependencies:",
    ]
    for pin in lock.conda:
        channel = "" if pin.channel == names[0] else f"{pin.channel}::"
        lines.append(f"  - {_scalar(f'{channel}{pin.name}={pin.version}={pin.build}')}")
    if pins := steps(lock)[0].pins:
        wheels = (f"{each} --hash=sha256:{pin.sha256}" for pin in pins for each in requirements.pinned(pin))
        lines.append("  - pip:")
        lines += [
            f"      - {_scalar(each)}" for each in ("--require-hashes", *requirements.index_options(lock), *wheels)
        ]
    return "\n".join(lines) + "\n"


def channels(lock: Lock) -> list[str]:
    """In the spec's order."""
    used = {pin.channel for pin in lock.conda}
    return list(dict.fromkeys([*(name for name in lock.spec.get("channels") or () if name in used), *sorted(used)]))


def environment_name(lock: Lock) -> str:
    return re.sub(r"[^\w.-]", "-", str(lock.spec.get("name") or PurePath(lock.spec_file).stem))


def create_command(lock: Lock, file: str) -> str:
    cuda = _cuda(lock)
    settings = [f"CONDA_OVERRIDE_CUDA={cuda}"] if cuda else []
    if lock.packages:
        settings.append("PIP_NO_DEPS=1")
    if lock.target.platform is Platform.WINDOWS:
        settings = [f'set "{each}" &&' for each in settings]
    return " ".join([*settings, f"conda env create -f {file}"])


def _cuda(lock: Lock) -> Cuda | None:
    return Cuda.of_variant(lock.build["variant"])


def _scalar(text: str) -> str:
    """Bare where every YAML reader takes it for this text. A word alone might read as a number, or as `no`."""
    is_plain = re.fullmatch(r"(--|_*)[a-z][\w.+!=/@%: -]*", text, re.ASCII) and not re.search(r"[: ]$|: ", text)
    return text if is_plain and text.lower() not in _WORDS else json.dumps(text)
