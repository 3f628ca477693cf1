"""What must change for an environment to equal its lock."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from resolver.install import records
from resolver.install.ledger import Ledger
from resolver.install.settings import SyncSettings
from resolver.lock import Lock
from resolver.machine.prefix import Prefix
from resolver.machine.prefix.drift import Difference, list_differences, list_pip_distributions


class Reason(StrEnum):
    MISSING = "missing"
    STRAY = "stray"
    VERSION = "version"
    #: The right version, but not known to be from the locked file.
    UNPROVEN = "unproven"
    DAMAGED = "damaged"
    #: Built from a source that has changed since, or against another torch.
    REBUILD = "rebuild"


@dataclass(frozen=True)
class PlannedChange:
    name: str
    manager: str
    old: str | None
    new: str | None
    reason: Reason

    def __str__(self) -> str:
        return {
            Reason.MISSING: f"+ {self.name} {self.new}",
            Reason.STRAY: f"- {self.name} {self.old}",
            Reason.VERSION: f"~ {self.name} {self.old} -> {self.new}",
            Reason.UNPROVEN: f"~ {self.name} {self.new} (not known to be the locked file)",
            Reason.DAMAGED: f"~ {self.name} {self.new} (its files were changed)",
            Reason.REBUILD: f"~ {self.name} {self.new} (built from another source, or for another torch or GPU)",
        }[self.reason]


def plan_changes(
    lock: Lock, prefix: Prefix | None, ledger: Ledger, settings: SyncSettings
) -> tuple[PlannedChange, ...]:
    """Return what must change. With no `prefix`, plan for an environment that is yet to be made."""
    if prefix is None:
        return (
            *(
                PlannedChange(pin.name, "conda", None, f"{pin.version} {pin.build}", Reason.MISSING)
                for pin in lock.conda
            ),
            *(PlannedChange(pin.name, "pip", None, pin.version, Reason.MISSING) for pin in lock.packages),
        )
    changes = {(change.manager, change.name): change for change in _check_same_versions(lock, prefix, ledger, settings)}
    for difference in list_differences(prefix, lock):
        if not is_kept(difference, settings):
            reason = Reason.VERSION if difference.wanted else Reason.STRAY
            if difference.found is None:
                reason = Reason.MISSING
            changes[difference.manager, difference.name] = PlannedChange(
                difference.name, difference.manager, difference.found, difference.wanted, reason
            )
    return tuple(change for _, change in sorted(changes.items()))


def is_kept(difference: Difference, settings: SyncSettings) -> bool:
    return difference.wanted is None and difference.manager == "pip" and difference.name in settings.keep


def _check_same_versions(lock: Lock, prefix: Prefix, ledger: Ledger, settings: SyncSettings) -> Iterator[PlannedChange]:
    """Yield the changes among the locked packages whose version alone does not settle it."""
    pins = {pin.name: pin for pin in lock.packages}
    for distribution in (distribution for distribution in list_pip_distributions(prefix) if distribution.name in pins):
        source, state = ledger.get_entry("pip", distribution.name) or (None, None)
        if not ledger.is_from_source(pins[distribution.name], lock, settings):
            reason = Reason.REBUILD if source and pins[distribution.name].source else Reason.UNPROVEN
            yield PlannedChange(distribution.name, "pip", distribution.version, distribution.version, reason)
        elif state != records.compute_fingerprint(prefix, distribution):
            yield PlannedChange(distribution.name, "pip", distribution.version, distribution.version, Reason.DAMAGED)
    # conda records each package's hash itself.
    for package in prefix.list_conda_packages() if lock.conda else ():
        sha256, state = ledger.get_entry("conda", package.name) or (None, None)
        build = f"{package.version} {package.build}"
        if package.sha256 is None:
            yield PlannedChange(package.name, "conda", build, build, Reason.UNPROVEN)
        elif (
            state != records.compute_fingerprint(prefix, package)
            if sha256 == package.sha256
            else records.lacks_files(prefix, package)
        ):
            yield PlannedChange(package.name, "conda", build, build, Reason.DAMAGED)
