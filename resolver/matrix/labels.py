"""What a compiled package was built for, as its local tag, file name, build string or page says."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote

_TORCH = re.compile(
    r"torch[-_.]?([12])\.([0-9]{1,2})(?![0-9])|(?<![a-z])pt([12])([0-9]{1,2})(?![0-9])|pyt([12])([0-9]{1,2})[0-9]\b"
)


class BuiltFor(NamedTuple):
    #: A series, such as `2.5`.
    torch: str
    #: 0 for a CPU build.
    cuda_major: int | None
    cxx11_abi: bool | None


def parse_built_for(text: str) -> BuiltFor | None:
    """Return what a label names, or None if it names no torch: a CUDA label alone does not show that a wheel links to
    torch.
    """
    text = unquote(text).lower()
    torch = _TORCH.search(text)
    # `torch2.9.0andhigher` marks a wheel on torch's stable interface.
    if torch is None or "higher" in text:
        return None
    abi = re.search(r"cxx11abi(true|false)", text)
    return BuiltFor(".".join(filter(None, torch.groups())), parse_cuda_major(text), abi[1] == "true" if abi else None)


def parse_cuda_major(text: str) -> int | None:
    """Return the CUDA major that a label names, 0 for a CPU build, and None where it does not say."""
    if cuda := re.search(r"cu(?:da)?\.?(1[0-9]|9)", text):
        return int(cuda[1])
    return 0 if re.search(r"(?<![a-z])cpu", text) else None
