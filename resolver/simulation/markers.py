"""Environment markers and wheel tags, for a platform and a series of Python."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from resolver.readers.pep508 import WheelName
from resolver.target import Platform, Target
from resolver.versions import Python

if TYPE_CHECKING:
    from packaging.markers import Marker

_TAGS = {
    Platform.LINUX: r"(many)?linux\w*_x86_64",
    Platform.LINUX_ARM: r"(many)?linux\w*_aarch64",
    Platform.WINDOWS: "win_amd64",
    Platform.MACOS: r"macosx\w*_(arm64|universal2)",
}


@cache
def evaluate_marker(marker: str | None, platform: Platform, series: str, extra: str = "") -> bool | None:
    """Return whether the marker holds, or None if it cannot be evaluated."""
    if marker is None:
        return True
    try:
        return _parse_marker(marker).evaluate(_list_values(platform, series) | {"extra": extra})
    except (ValueError, KeyError):
        return None


@cache
def _parse_marker(text: str) -> Marker:
    from packaging.markers import Marker

    return Marker(text)


@cache
def _list_values(platform: Platform, series: str) -> dict[str, str]:
    return Target(platform, (), python=Python.parse(series)).markers()


def is_for(wheel: WheelName, platform: Platform) -> bool:
    return any(tag == "any" or re.fullmatch(_TAGS[platform], tag) for tag in wheel.platform.split("."))


def runs_on(wheel: WheelName, series: str) -> bool:
    minor = Python.parse(series).minor
    built = [int(digits) for digits in re.findall(r"cp3([0-9]+)", wheel.python)]
    return not built or (minor >= min(built) if "abi3" in wheel.abi else minor in built)
