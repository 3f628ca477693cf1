"""A lock's pip packages as the commands that install them, in order.

pip takes a file with hashes only if every line has one, and isolates all of a command's builds or none.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from resolver.lock import Lock
from resolver.lock.pip import PipPin


@dataclass(frozen=True)
class LockStep:
    pins: tuple[PipPin, ...]
    hashed: bool
    #: Builds beside the torch that the first step installed.
    against_torch: bool
    #: Whether pip's own resolver would find all that it asks for in this step.
    self_contained: bool

    @property
    def name(self) -> str:
        """Empty for the first step; else `unhashed`, `compile` or `compile-unhashed`."""
        words = ["compile"] if self.against_torch else []
        if not self.hashed:
            words.append("unhashed")
        return "-".join(words)

    @property
    def flags(self) -> list[str]:
        """For `pip install` and `uv pip install` alike."""
        wanted = {
            "--no-deps": not self.self_contained,
            "--require-hashes": self.hashed,
            "--no-build-isolation": self.against_torch,
        }
        return [flag for flag, is_wanted in wanted.items() if is_wanted]

    @property
    def env(self) -> Mapping[str, str]:
        """What its builds must find in the environment, such as TORCH_CUDA_ARCH_LIST."""
        settings: list[tuple[str, str]] = []
        for pin in self.pins:
            if pin.source:
                settings += pin.source.env.items()
        return dict(sorted(settings))

    @property
    def nvcc(self) -> bool:
        return any(pin.source and pin.source.nvcc for pin in self.pins)


def split_into_steps(lock: Lock) -> list[LockStep]:
    """Return the steps.

    The first is always there, though perhaps empty: all that has a hash and needs no torch to be built.
    """
    groups: dict[tuple[bool, bool], list[PipPin]] = {(False, False): []}
    for pin in lock.packages:
        groups.setdefault((bool(pin.source and pin.source.against_torch), not pin.sha256), []).append(pin)
    whole = len(groups) == 1 and not lock.conda and not lock.spec.get("overrides")
    # Another package may ask for a linked one by another link, or for a rival that is left out.
    whole &= not any(pin.origin or pin.replaces for pin in lock.packages)
    return [
        LockStep(tuple(pins), not unhashed, against_torch, whole)
        for (against_torch, unhashed), pins in sorted(groups.items())
    ]


def find_unreproducible(lock: Lock) -> dict[str, str]:
    """Return each pin that may not install the same bytes twice, and why."""
    whys = {
        "archive": "built from a hashed archive",
        "git": "built from a commit, with no hash",
        "folder": "built from a folder, whatever it then holds",
    }
    return {pin.name: whys[pin.source.kind] for pin in lock.packages if pin.source}
