"""Who needs a package, from the lock alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.bounds import to_public
from resolver.lock import Lock, read_name
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.matrix.conda_names import to_spec_name
from resolver.reach import find_reachable
from resolver.spec.requirements import split_channel
from resolver.spec.torch_value import is_link

Pin = PipPin | CondaPin


class Needer(NamedTuple):
    """A package, or a part of the spec, which then has no version."""

    name: str
    version: str | None
    #: What it asks, where that is known.
    requirement: str | None


@dataclass(frozen=True)
class Standing:
    """One package in one target's lock."""

    lock: Lock
    pin: Pin

    @property
    def names(self) -> set[str]:
        return _list_own_names(self.pin)

    @property
    def release(self) -> Version:
        return self.pin.release if isinstance(self.pin, CondaPin) else to_public(Version(self.pin.version))

    def list_spec_lines(self, installing: bool = False) -> Iterator[tuple[str, Requirement]]:
        """Yield the spec's requirements on the package, each with where it stands."""
        spec, markers = self.lock.spec, self.lock.target.markers()
        lists = {"the spec": [*spec["packages"], *spec["pip"]]}
        lists |= {f"group {name}": lines for name, lines in self.lock.groups.items()}
        if not installing:
            lists |= {f"`{key}`": spec.get(key, []) for key in ("constraints", "overrides")}
        if "torch" in self.names:
            torch = str(spec.get("torch", "")).removesuffix("latest")
            yield "the spec", Requirement(f"torch{' @ ' if is_link(torch) else ''}{torch}")
        for where, lines in lists.items():
            for requirement in (Requirement(line) for line in lines if read_name(line) in self.names):
                if requirement.marker is None or requirement.marker.evaluate(markers):
                    yield where, requirement


def list_names(lock: Lock) -> set[str]:
    return {name for pin in _list_pins(lock) for name in _list_own_names(pin)}


def find_pin(lock: Lock, name: str) -> Pin | None:
    return next((pin for pin in _list_pins(lock) if name in _list_own_names(pin)), None)


def list_needers(standing: Standing, requirements: Mapping[str, str]) -> Iterator[Needer]:
    """`requirements` holds what each of pip's packages asks of this one, which a lock does not record."""
    lock, pin = standing.lock, standing.pin
    yield from dict.fromkeys(
        Needer(where, None, str(line)) for where, line in standing.list_spec_lines(installing=True)
    )
    if isinstance(pin, CondaPin):
        yield from (Needer("`conda`", None, line) for line in _list_match_specs(lock, pin))
    for other in _list_pins(lock):
        if isinstance(other, CondaPin) and _needs(other, pin):
            yield Needer(other.name, other.version, f"{pin.name} {other.dependencies[pin.name]}".strip())
        elif isinstance(other, PipPin) and (_needs(other, pin) or other.name in requirements):
            yield Needer(other.name, other.version, requirements.get(other.name))


def list_roots(standing: Standing) -> list[str]:
    """Return the other packages that the spec names, and that need this one however indirectly."""
    lock, own = standing.lock, standing.pin
    pins = {pin.name: pin for pin in _list_pins(lock) if type(pin) is type(own)}
    needers = {name: [other for other in pins if name in pins[other].dependencies] for name in pins}
    return [
        name
        for name in sorted(find_reachable([own.name], needers) - {own.name})
        if any(Standing(lock, pins[name]).list_spec_lines(installing=True)) or _list_match_specs(lock, pins[name])
    ]


def _list_match_specs(lock: Lock, pin: Pin) -> list[str]:
    return [line for line in lock.spec.get("conda", ()) if read_name(split_channel(line)[1]) == pin.name]


def _needs(pin: Pin, other: Pin) -> bool:
    return type(pin) is type(other) and other.name in pin.dependencies


def _list_pins(lock: Lock) -> list[Pin]:
    return [*lock.packages, *lock.conda]


def _list_own_names(pin: Pin) -> set[str]:
    return {to_spec_name(pin.name), *pin.provides} if isinstance(pin, CondaPin) else {pin.name}
