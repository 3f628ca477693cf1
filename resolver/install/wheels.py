"""Changing the packages that pip manages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from resolver.install import records
from resolver.install.installer import Installer
from resolver.install.plan import PlannedChange, Reason
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.lock.steps import LockStep, split_into_steps
from resolver.lock.subset import make_subset
from resolver.machine.prefix import Distribution, Prefix
from resolver.machine.prefix.drift import list_pip_distributions


def apply(
    lock: Lock,
    prefix: Prefix,
    changes: Sequence[PlannedChange],
    installer: Installer,
    done: Callable[[Sequence[PlannedChange]], None],
) -> None:
    """Make the changes.

    `done` hears of each step that succeeds, so that a failed build costs only itself. Installers download before they
    change anything, and strays go afterwards, so a failed download loses nothing.
    """
    reasons = {change.name: change.reason for change in changes}
    _remove_partial_installs(
        prefix, [distribution for distribution in list_pip_distributions(prefix) if distribution.name in reasons]
    )
    due = split_into_steps(make_subset(lock, (pin for pin in lock.packages if pin.name in reasons)))

    def install(step: LockStep) -> None:
        # uv links files from its cache, so an edit to one may have reached the cache too. And installers keep what
        # they built whichever torch it was built against, and whatever a folder's files have become.
        fresh = [pin for pin in step.pins if reasons[pin.name] is Reason.DAMAGED or _is_built_here(pin)]
        tainted = installer.install_from_cache(lock, [pin for pin in step.pins if pin not in fresh])
        installer.install(lock, [*fresh, *tainted], cached=False)
        names = {pin.name for pin in step.pins}
        done([change for change in changes if change.name in names])

    for step in (step for step in due if not step.against_torch):
        install(step)
    # A build beside torch sees the whole environment, so it must see no stray.
    strays = [
        distribution
        for distribution in list_pip_distributions(prefix)
        if reasons.get(distribution.name) is Reason.STRAY
    ]
    installer.uninstall([distribution.name for distribution in strays if _needs_installer(distribution)])
    _remove(prefix, [distribution for distribution in strays if not _needs_installer(distribution)])
    for step in (step for step in due if step.against_torch):
        install(step)


def _is_built_here(pin: PipPin) -> bool:
    return pin.source is not None and (pin.source.against_torch or pin.source.kind == "folder")


def _remove_partial_installs(prefix: Prefix, changing: Sequence[Distribution]) -> None:
    """Remove what an install that was cut short leaves, since installers stumble over it."""
    counts = Counter(distribution.name for distribution in changing)

    def is_whole(distribution: Distribution) -> bool:
        return counts[distribution.name] == 1 and all(
            (distribution.path / name).is_file() for name in ("RECORD", "METADATA")
        )

    _remove(
        prefix,
        [distribution for distribution in changing if not (_needs_installer(distribution) or is_whole(distribution))],
    )
    # pip moves what it replaces aside, under such names.
    for path in (path for folder in prefix.site_packages for path in folder.glob("~*")):
        records.discard(path)


def _remove(prefix: Prefix, going: Sequence[Distribution]) -> None:
    if not going:
        return
    staying = [distribution for distribution in prefix.list_distributions() if distribution not in going]
    spared = {name for distribution in staying for name in records.list_files(prefix, distribution)}
    spared |= {name for package in prefix.list_conda_packages() for name in records.list_files(prefix, package)}
    for distribution in going:
        records.remove(prefix, distribution, spared)


def _needs_installer(distribution: Distribution) -> bool:
    """Return whether the package has no RECORD to remove it by.

    An `.egg` needs none, since it holds all of its files.
    """
    return distribution.is_egg and distribution.path.suffix != ".egg"
