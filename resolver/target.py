"""The machine that a lock is for. Marker values and wheel tags come from here alone, never from the host."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from resolver.versions import Capability, Driver, Glibc, Python, to_optional_text

if TYPE_CHECKING:
    from packaging.tags import Tag

DEFAULT_GLIBC = Glibc.parse("2.28")

# The oldest macOS that current torch wheels install on, and its Darwin release.
MACOS, _DARWIN = (14, 0), "23.0.0"
# The Linux that came with the default glibc, in RHEL 8.
KERNEL = "4.18"
#: What a spec may call one of its targets. It becomes part of files' names.
TARGET_NAME = r"[a-z0-9_-]{1,64}"
#: A variable that any shell, conda and a Dockerfile all take.
VARIABLE_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
#: The name of an AMD GPU's target.
GFX = r"gfx[0-9]{2,3}[0-9a-f]"
_LEGACY_MANYLINUX = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


class Platform(StrEnum):
    LINUX = "linux-64"
    LINUX_ARM = "linux-aarch64"
    WINDOWS = "win-64"
    MACOS = "osx-arm64"

    @property
    def is_linux(self) -> bool:
        return self in (Platform.LINUX, Platform.LINUX_ARM)

    @property
    def markers(self) -> dict[str, str]:
        keys = ("os_name", "sys_platform", "platform_system", "platform_machine")
        return dict(zip(keys, _MARKERS[self], strict=True))

    def glibc_minor(self, tag: str) -> int | None:
        """Return the x of the glibc 2.x that a manylinux tag of this platform asks for, or None for any other tag."""
        name = tag.removesuffix(f"_{self.markers['platform_machine']}")
        if not self.is_linux or name == tag:
            return None
        if match := re.fullmatch(r"manylinux_2_([0-9]+)", name):
            return int(match[1])
        return next((minor for minor, legacy in _LEGACY_MANYLINUX.items() if legacy == name), None)


_MARKERS = {
    Platform.LINUX: ("posix", "linux", "Linux", "x86_64"),
    Platform.LINUX_ARM: ("posix", "linux", "Linux", "aarch64"),
    Platform.WINDOWS: ("nt", "win32", "Windows", "AMD64"),
    Platform.MACOS: ("posix", "darwin", "Darwin", "arm64"),
}


class Accelerator(StrEnum):
    CUDA = "cuda"
    CPU = "cpu"
    MPS = "mps"
    ROCM = "rocm"
    XPU = "xpu"

    @property
    def label(self) -> str:
        return "ROCm" if self is Accelerator.ROCM else self.upper()


@dataclass(frozen=True)
class Gpu:
    """One entry of a spec's `gpu`. `platform` is set where the device exists on that platform only."""

    name: str
    accelerator: Accelerator = Accelerator.CUDA
    capability: Capability | None = None
    platform: Platform | None = None
    #: An AMD GPU's target, such as gfx942.
    gfx: str | None = None

    @property
    def arch(self) -> str | None:
        return self.capability.sm if self.capability else self.gfx

    @property
    def default_platform(self) -> Platform:
        return self.platform or Platform.LINUX

    def __str__(self) -> str:
        return self.name if self.arch in (None, self.name) else f"{self.name} ({self.arch})"

    def to_json(self) -> dict[str, str | None]:
        row = {
            "name": self.name,
            "accelerator": self.accelerator.value,
            "capability": to_optional_text(self.capability),
        }
        return {**row, "gfx": self.gfx} if self.gfx else row

    @classmethod
    def of_json(cls, row: Mapping[str, Any]) -> Gpu:
        capability = row["capability"] and Capability.parse(row["capability"])
        return cls(row["name"], Accelerator(row["accelerator"]), capability, gfx=row.get("gfx"))


@dataclass(frozen=True)
class Target:
    """The machine that a lock is for. `python` is None until a build has settled it, and `glibc` is None off Linux."""

    platform: Platform
    gpus: tuple[Gpu, ...]
    driver: Driver | None = None
    glibc: Glibc | None = None
    python: Python | None = None

    @property
    def accelerator(self) -> Accelerator:
        return self.gpus[0].accelerator

    @property
    def interpreter(self) -> Python:
        if self.python is None:
            raise ValueError("this target's Python is not settled yet")
        return self.python

    def describe(self) -> str:
        glibc = f", glibc {self.glibc}" if self.glibc else ""
        return f"Python {self.interpreter} on {self.platform}{glibc}"

    def markers(self) -> dict[str, str]:
        python = self.interpreter
        return {
            **self.platform.markers,
            "platform_release": _DARWIN if self.platform is Platform.MACOS else "",
            "platform_version": "",
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "implementation_version": python.full,
            "python_full_version": python.full,
            "python_version": f"{python.major}.{python.minor}",
        }

    def tags(self) -> list[Tag]:
        """Return the wheel tags that install here, best first, in pip's order."""
        from packaging import tags

        python = self.interpreter
        version = (python.major, python.minor)
        interpreter = f"cp{python.major}{python.minor}"
        abi = interpreter + python.abi_flag
        platforms = self._list_platform_tags()
        return [*tags.cpython_tags(version, [abi], platforms), *tags.compatible_tags(version, interpreter, platforms)]

    def _list_platform_tags(self) -> list[str]:
        from packaging.tags import mac_platforms

        if self.platform is Platform.WINDOWS:
            return ["win_amd64"]
        if self.platform is Platform.MACOS:
            return list(mac_platforms(MACOS, "arm64"))
        machine = self.platform.markers["platform_machine"]
        found = []
        for minor in range((self.glibc or DEFAULT_GLIBC).minor, 4 if self.platform is Platform.LINUX else 16, -1):
            found.append(f"manylinux_2_{minor}_{machine}")
            if minor in _LEGACY_MANYLINUX:
                found.append(f"{_LEGACY_MANYLINUX[minor]}_{machine}")
        return [*found, f"linux_{machine}"]
