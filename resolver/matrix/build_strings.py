"""What a conda build string says: `cuda129_mkl_py313_h623d66f_303`, `py3.9_cuda11.8_cudnn8.7.0_0`, `py39_cu118`."""

from __future__ import annotations

import re


def parse_variant(build: str) -> str | None:
    """Return a variant such as `cu118` or `cpu`, or None if the string names neither or only says `cuda`."""
    if match := re.search(r"cuda([0-9]{1,2})\.([0-9])|(?<![a-z])cu(?:da)?([1-9][0-9]|[7-9])([0-9])(?![0-9.])", build):
        return "cu" + "".join(filter(None, match.groups()))
    return "cpu" if re.search(r"(?<![a-z])cpu(?![a-z])", build) else None


def parse_python(build: str) -> str | None:
    """Return the series of Python, such as `3.10`, or None if the string names none."""
    match = re.search(r"(?<![a-z])py3\.?([0-9]{1,2})(?![0-9])", build)
    return f"3.{match[1]}" if match else None
