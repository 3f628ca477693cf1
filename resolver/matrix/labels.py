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
    #: It is on torch's stable interface, and says so as in `torch2.9.0andhigher`.
    or_later: bool = False

    @property
    def torch_range(self) -> str:
        return f">={self.torch}" if self.or_later else f"=={self.torch}.*"


def parse_built_for(text: str) -> BuiltFor | None:
    """Return what a label names, or None if it names no torch: a CUDA label alone does not show that a wheel links to
    torch.
    """
    text = unquote(text).lower()
    torch = _TORCH.search(text)
    if torch is None:
        return None
    abi = re.search(r"cxx11abi(true|false)", text)
    series = ".".join(filter(None, torch.groups()))
    return BuiltFor(series, parse_cuda_major(text), abi[1] == "true" if abi else None, "higher" in text)


def parse_cuda_major(text: str) -> int | None:
    """Return the CUDA major that a label names, 0 for a CPU build, and None where it does not say."""
    if cuda := re.search(r"cu(?:da)?\.?(1[0-9]|9)", text):
        return int(cuda[1])
    return 0 if re.search(r"(?<![a-z])cpu", text) else None
