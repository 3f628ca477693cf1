"""The lines about a build that `lock` and `explain` share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from resolver.target import Target

SOURCES = {
    "pypi": "PyPI",
    "pytorch": "PyTorch's index",
    "conda-forge": "conda-forge",
    "conda-pytorch": "conda's pytorch channel",
    "link": "the spec's URL or path",
}


def format_build_fields(
    build: Mapping[str, Any], why: str, target: Target, python_origin: str
) -> list[tuple[str, str]]:
    """Return the labelled lines about a build. `build` is in its JSON form, which is all that a lock has."""
    parts = [f"{name} {build[key]}" for name, key in (("CUDA", "cuda"), ("cuDNN", "cudnn")) if build.get(key)]
    details = f" ({', '.join(parts)})" if parts else ""
    system = f"{target.platform}, glibc {target.glibc} or later" if target.glibc else target.platform.value
    return [
        ("Build", f"torch {build['torch']}+{build['variant']} from {SOURCES[build['source']]}{details}"),
        ("Why", why),
        ("Driver", _format_driver(build)),
        ("Python", f"{target.python} ({python_origin})"),
        ("Platform", system),
    ]


def _format_driver(build: Mapping[str, Any]) -> str:
    if build["min_driver"]:
        return f"NVIDIA {build['min_driver']} or later"
    if build.get("cuda"):
        return f"unknown: NVIDIA's for CUDA {build['cuda']}"
    if build["variant"].startswith("rocm"):
        return "AMD's amdgpu kernel driver"
    return "Intel's GPU driver" if build["variant"] == "xpu" else "no NVIDIA driver is needed"
