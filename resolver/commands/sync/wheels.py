"""Changing the packages that pip manages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from resolver.commands.sync import records
from resolver.commands.sync.installer import Installer
from resolver.commands.sync.plan import Change, Reason
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.lock.steps import Step, steps
from resolver.lock.subset import subset
from resolver.machine.prefix import Distribution, Prefix
from resolver.machine.prefix.drift import pip_distributions


def apply(
    lock: Lock,
    prefix: Prefix,
    changes: Sequence[Change],
    installer: Installer,
    done: Callable[[Sequence[Change]], None],
) -> None:
    """`done` hears of each step that succeeds, so that a failed build costs only itself.

    Installers download before they change anything, and strays go afterwards, so a failed download loses nothing.
    """
    reasons = {each.name: each.reason for each in changes}
    _clear_wreckage(prefix, [each for each in pip_distributions(prefix) if each.name in reasons])
    due = steps(subset(lock, (pin for pin in lock.packages if pin.name in reasons)))

    def install(step: Step) -> None:
        # uv links files from its cache, so an edit to one may have reached the cache too. And installers keep what
        # they built whichever torch it was built against, and whatever a folder's files have become.
        fresh = [pin for pin in step.pins if reasons[pin.name] is Reason.DAMAGED or _is_built_here(pin)]
        installer.install(lock, [pin for pin in step.pins if pin not in fresh], cached=True)
        installer.install(lock, fresh, cached=False)
        names = {pin.name for pin in step.pins}
        done([change for change in changes if change.name in names])

    for step in (step for step in due if not step.against_torch):
        install(step)
    # A build beside torch sees the whole environment, so it must see no stray.
    strays = [each for each in pip_distributions(prefix) if reasons.get(each.name) is Reason.STRAY]
    installer.uninstall([each.name for each in strays if _needs_installer(each)])
    _remove(prefix, [each for each in strays if not _needs_installer(each)])
    for step in (step for step in due if step.against_torch):
        install(step)


def _is_built_here(pin: PipPin) -> bool:
    return pin.source is not None and (pin.source.against_torch or pin.source.kind == "folder")


def _clear_wreckage(prefix: Prefix, changing: Sequence[Distribution]) -> None:
    """What an install that was cut short leaves, and installers then stumble over."""
    counts = Counter(each.name for each in changing)

    def is_whole(each: Distribution) -> bool:
        return counts[each.name] == 1 and all((each.path / name).is_file() for name in ("RECORD", "METADATA"))

    _remove(prefix, [each for each in changing if not (_needs_installer(each) or is_whole(each))])
    # pip moves what it replaces aside, under such names.
    for path in (path for folder in prefix.site_packages for path in folder.glob("~*")):
        records.discard(path)


def _remove(prefix: Prefix, going: Sequence[Distribution]) -> None:
    if not going:
        return
    staying = [each for each in prefix.distributions() if each not in going]
    spared = {name for each in staying for name in records.files_of(prefix, each)}
    spared |= {name for each in prefix.conda_packages() for name in records.files_of(prefix, each)}
    for each in going:
        records.remove(prefix, each, spared)


def _needs_installer(distribution: Distribution) -> bool:
    """It has no RECORD. An `.egg` needs none, since it holds all of its files."""
    return distribution.is_egg and distribution.path.suffix != ".egg"
