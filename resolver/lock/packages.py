"""A lock's pins as the rules see them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.environment import Package, Provenance
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin


def describe_pins(pins: Sequence[PipPin], conda: Sequence[CondaPin], asked: Sequence[Requirement]) -> Iterator[Package]:
    """`asked` holds the spec's packages."""
    for conda_pin in conda:
        users = tuple(pin.name for pin in conda if conda_pin.name in pin.dependencies) if conda_pin.provides else ()
        for name in conda_pin.provides:
            yield Package(
                name, (conda_pin.release,), provenance=Provenance.CONDA, label=conda_pin.build, needed_by=users
            )
    for pin in pins:
        if pin.source:
            package = Package(pin.name, provenance=Provenance.SOURCE)
        else:
            package = Package.from_wheel(pin.name, pin.url, pin.origin, pin.page)
        users = tuple(f"{each.name} {each.version}" for each in pins if pin.name in each.dependencies)
        extras = frozenset(extra for line in asked if line.name == pin.name for extra in line.extras)
        yield package._replace(versions=(Version(pin.version),), needed_by=users, extras=extras)
