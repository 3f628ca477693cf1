"""Version numbers that are not packages': drivers, CUDA, ROCm, compute capabilities, glibc and Python."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

# No series of Python has had as many releases.
_MOST_MICROS = 40


@dataclass(frozen=True, order=True)
class Dotted:
    """Numbers joined by dots, compared as numbers and printed as typed. Only values of one class compare."""

    parts: tuple[int, ...]
    text: str = field(compare=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6}){0,3}", text):
            raise ValueError(f"{text!r} is not a version number")
        return cls(tuple(int(part) for part in text.split(".")), text)

    @property
    def major(self) -> int:
        return self.parts[0]

    @property
    def minor(self) -> int:
        return self.parts[1] if len(self.parts) > 1 else 0

    def __str__(self) -> str:
        return self.text


class Driver(Dotted):
    def reaches(self, needed: Driver) -> bool:
        """Compare as far as this driver is spelt out: the bare branch `525` reaches 525.60.13."""
        return self.parts >= needed.parts[: len(self.parts)]

    def list_turning_points(self) -> list[Driver]:
        """Return the drivers at which, going up, `reaches` or `<` with this one gets another answer.

        The branch `525` reaches 525.60.13, and `525.0` does not; nor does `525.60.0`, though `525.60` does.
        """
        starts = [".".join(map(str, self.parts[:length])) for length in range(1, len(self.parts))]
        return [*(Driver.parse(start + rest) for start in starts for rest in ("", ".0")), self]


class Glibc(Dotted):
    pass


class Cuda(Dotted):
    @classmethod
    @cache
    def of_variant(cls, variant: str) -> Cuda | None:
        match = re.fullmatch(r"cu([0-9]{1,2})([0-9])", variant)
        return cls.parse(f"{match[1]}.{match[2]}") if match else None

    @property
    def variant(self) -> str:
        return f"cu{self.major}{self.minor}"

    def measure_distance(self, other: Cuda) -> int:
        return abs((self.major - other.major) * 100 + self.minor - other.minor)


class Rocm(Dotted):
    @classmethod
    @cache
    def of_variant(cls, variant: str) -> Rocm | None:
        match = re.fullmatch(r"rocm([0-9]{1,2}(?:\.[0-9]{1,2}){1,2})", variant)
        return cls.parse(match[1]) if match else None

    @property
    def variant(self) -> str:
        return f"rocm{self}"


class Capability(Dotted):
    @classmethod
    def of_digits(cls, digits: str) -> Capability:
        """Read the digits of an architecture. The last is the minor, so `100` is 10.0."""
        return cls.parse(f"{digits[:-1]}.{digits[-1]}")

    @property
    def sm(self) -> str:
        return f"sm_{self.major}{self.minor}"


@dataclass(frozen=True)
class Python:
    """A CPython version. With no `micro` it is judged as x.y.0."""

    major: int
    minor: int
    micro: int | None = None
    free_threaded: bool = False

    @classmethod
    @cache
    def parse(cls, text: str) -> Python:
        match = re.fullmatch(r"(3)\.([0-9]{1,2})(?:\.([0-9]{1,3}))?(t?)", text)
        if not match:
            raise ValueError(f"{text!r} is not a Python 3 version")
        return cls(int(match[1]), int(match[2]), int(match[3]) if match[3] else None, bool(match[4]))

    @property
    def series(self) -> str:
        """What a wheel is built for: `3.11` or `3.13t`."""
        return f"{self.major}.{self.minor}t" if self.free_threaded else f"{self.major}.{self.minor}"

    @property
    def abi_flag(self) -> str:
        """The letter that follows the version in a wheel's ABI tag, if there is one."""
        if self.free_threaded:
            return "t"
        return "m" if self.minor < 8 else ""

    @property
    def full(self) -> str:
        return f"{self.major}.{self.minor}.{self.micro or 0}"

    def is_within(self, allowed: SpecifierSet) -> bool:
        """Return whether the range has this Python or, with no `micro`, any of its series."""
        micros = range(_MOST_MICROS) if self.micro is None else [self.micro]
        return any(allowed.contains(f"{self.major}.{self.minor}.{micro}") for micro in micros)

    def __str__(self) -> str:
        if self.micro is None:
            return self.series
        return f"{self.full}t" if self.free_threaded else self.full


def to_optional_text(value: object) -> str | None:
    return None if value is None else str(value)
