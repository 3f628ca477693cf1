"""What must change for an environment to equal its lock."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from resolver.commands.sync import records
from resolver.commands.sync.ledger import Ledger
from resolver.commands.sync.settings import Settings
from resolver.commands.sync.source_ids import identity
from resolver.lock import Lock
from resolver.machine.prefix import Prefix
from resolver.machine.prefix.drift import Difference, differences, pip_distributions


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
class Change:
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


def plan(lock: Lock, prefix: Prefix | None, ledger: Ledger, settings: Settings) -> tuple[Change, ...]:
    """With no `prefix`, for an environment that is yet to be made."""
    if prefix is None:
        return (
            *(Change(pin.name, "conda", None, f"{pin.version} {pin.build}", Reason.MISSING) for pin in lock.conda),
            *(Change(pin.name, "pip", None, pin.version, Reason.MISSING) for pin in lock.packages),
        )
    changes = {(each.manager, each.name): each for each in _doubtful(lock, prefix, ledger, settings.root)}
    for each in differences(prefix, lock):
        if not is_kept(each, settings):
            reason = Reason.VERSION if each.wanted else Reason.STRAY
            if each.found is None:
                reason = Reason.MISSING
            changes[each.manager, each.name] = Change(each.name, each.manager, each.found, each.wanted, reason)
    return tuple(change for _, change in sorted(changes.items()))


def is_kept(difference: Difference, settings: Settings) -> bool:
    return difference.wanted is None and difference.manager == "pip" and difference.name in settings.keep


def _doubtful(lock: Lock, prefix: Prefix, ledger: Ledger, root: Path) -> Iterator[Change]:
    """The locked packages whose version alone does not settle it."""
    pins = {pin.name: pin for pin in lock.packages}
    for each in (each for each in pip_distributions(prefix) if each.name in pins):
        source, state = ledger.receipt("pip", each.name) or (None, None)
        if source != identity(pins[each.name], lock, root):
            reason = Reason.REBUILD if source and pins[each.name].source else Reason.UNPROVEN
            yield Change(each.name, "pip", each.version, each.version, reason)
        elif state != records.fingerprint(prefix, each):
            yield Change(each.name, "pip", each.version, each.version, Reason.DAMAGED)
    # conda records each package's hash itself.
    for package in prefix.conda_packages() if lock.conda else ():
        sha256, state = ledger.receipt("conda", package.name) or (None, None)
        build = f"{package.version} {package.build}"
        if package.sha256 is None:
            yield Change(package.name, "conda", build, build, Reason.UNPROVEN)
        elif (
            state != records.fingerprint(prefix, package)
            if sha256 == package.sha256
            else None in records.sizes(records.files_of(prefix, package))
        ):
            yield Change(package.name, "conda", build, build, Reason.DAMAGED)
