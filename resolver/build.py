"""One torch build and its facts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.target import Accelerator, Platform
from resolver.versions import Capability, Cuda, Driver, Glibc, Rocm, to_optional_text

#: A variant as local tags and folder names spell it.
WHEEL_VARIANT = r"cu[0-9]{2,3}|cpu|xpu|rocm[0-9]{1,2}(?:\.[0-9]{1,2}){1,2}"
#: Strongest first.
EVIDENCE = ("wheel", "documented", "reported")


class Source(StrEnum):
    PYPI = "pypi"
    PYTORCH = "pytorch"
    CONDA_FORGE = "conda-forge"
    CONDA_PYTORCH = "conda-pytorch"
    #: A wheel that the spec gives by URL or path. Nothing that the matrix says of official builds holds for it.
    LINK = "link"

    @property
    def is_conda(self) -> bool:
        return self in (Source.CONDA_FORGE, Source.CONDA_PYTORCH)


def parse_index_variant(url: str) -> str | None:
    """Return the variant of a folder on PyTorch's index, or on a mirror of it, by the end of its address."""
    match = re.search(rf"(?<!/nightly)(?<!/test)/({WHEEL_VARIANT})/?$", url)
    return match[1] if match else None


def is_variant_folder(url: str) -> bool:
    """Return whether the address is laid out as a variant's on PyTorch's index. Other projects name folders so too."""
    return "/whl/" in url and parse_index_variant(url) is not None


@cache
def get_accelerator(variant: str) -> Accelerator:
    name = variant.rstrip("0123456789.")
    return Accelerator.CUDA if name == "cu" else Accelerator(name)


def rank_variant(variant: str) -> tuple[str, tuple[int, ...]]:
    """Return a key that sorts variants by accelerator, and oldest toolkit first."""
    toolkit = Cuda.of_variant(variant) or Rocm.of_variant(variant)
    return get_accelerator(variant), toolkit.parts if toolkit else ()


@dataclass(frozen=True)
class Build:
    """One torch build, with what is known of it. A fact that is None is unknown, or does not apply to this variant."""

    torch: Version
    variant: str
    platform: Platform
    source: Source
    pythons: tuple[str, ...]
    #: Such as sm_90 and compute_120, or gfx942.
    archs: tuple[str, ...] | None = None
    cudnn: str | None = None
    cudnn_lowest: Capability | None = None
    cudnn_highest: Capability | None = None
    min_driver: Driver | None = None
    glibc: Glibc | None = None
    cxx11_abi: bool | None = None
    pins: tuple[str, ...] | None = None
    #: The build's folder under PyTorch's index.
    folder: str | None = None
    #: For each companion, the releases that load beside this build, newest first.
    companions: Mapping[str, tuple[Version, ...]] = field(default_factory=dict, hash=False)
    #: The evidence for each fact.
    facts: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: It neither bundles CUDA's libraries nor asks for their wheels.
    takes_system_cuda: bool = False

    @property
    def cuda(self) -> Cuda | None:
        return Cuda.of_variant(self.variant)

    @property
    def rocm(self) -> Rocm | None:
        return Rocm.of_variant(self.variant)

    @property
    def toolkit(self) -> Cuda | Rocm | None:
        """Its CUDA or ROCm.

        None for a variant that comes in one version, and whose code serves every device of its kind.
        """
        return self.cuda or self.rocm

    @property
    def accelerator(self) -> Accelerator:
        return get_accelerator(self.variant)

    @property
    def wheel_variant(self) -> str:
        """The variant in file names: MPS is served by macOS's cpu wheel."""
        return "cpu" if self.variant == "mps" else self.variant

    @property
    def evidence(self) -> str:
        """The weakest evidence among the facts that decide whether the build fits."""
        deciding = (self.facts[fact] for fact in ("exists", "archs", "cudnn") if fact in self.facts)
        return max(deciding, key=EVIDENCE.index, default=EVIDENCE[-1])

    def meets(self, specifier: SpecifierSet, version: Version) -> bool:
        """Return whether a release of torch or a companion, built as this variant, meets the specifier."""
        return specifier.contains(f"{version}+{self.wheel_variant}")

    def __str__(self) -> str:
        return f"{self.torch}+{self.variant}"

    def to_json(self) -> dict[str, object]:
        return {
            "torch": str(self.torch),
            "variant": self.variant,
            "platform": self.platform.value,
            "source": self.source.value,
            "cuda": to_optional_text(self.cuda),
            "cudnn": self.cudnn,
            "archs": None if self.archs is None else list(self.archs),
            "min_driver": to_optional_text(self.min_driver),
            "evidence": self.evidence,
            "facts": dict(self.facts),
            "cudnn_lowest": to_optional_text(self.cudnn_lowest),
            "pythons": list(self.pythons),
            "glibc": to_optional_text(self.glibc),
            "cxx11_abi": self.cxx11_abi,
            "pins": None if self.pins is None else list(self.pins),
            "companions": {name: [str(version) for version in found] for name, found in self.companions.items()},
            **({"takes_system_cuda": True} if self.takes_system_cuda else {}),
        }
