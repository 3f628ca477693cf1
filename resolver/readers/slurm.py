"""The GPUs that a job script's `#SBATCH` lines ask for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from resolver.readers.declared import GpuRequest
from resolver.readers.pip_options import Word

_OPTION = re.compile(r"""(?<!\S)(--gres|--gpus(?:-per-\w+)?|--constraint|-G|-C)(?![a-z-]{2,}=)[\s=]*["']?([^\s"']+)""")


def read_gpu_request(lines: Sequence[Word]) -> GpuRequest | None:
    """Return the request, if there is one. sbatch reads options only up to the first command."""
    types: list[str] = []
    features: list[str] = []
    place = None
    for text, at in takewhile(lambda line: line.text.strip()[:1] in ("", "#"), lines):
        options = _OPTION.findall(text[1:].partition("#")[0]) if text.startswith("#SBATCH") else []
        for option, value in options:
            if option in ("--constraint", "-C"):
                features = re.findall(r"[\w.-]+", re.sub(r"\*[0-9]+", "", value))
                continue
            asked = value.split(",")
            if option == "--gres":
                asked = [each.removeprefix("gpu").lstrip(":") for each in asked if re.match(r"gpu(:|$)", each)]
            if asked := [each for each in asked if not re.fullmatch(r"(.*:)?0", each)]:
                types, place = [name for each in asked if re.search("[^0-9]", name := each.partition(":")[0])], at
    return GpuRequest(tuple(types), tuple(features), place) if place else None
