"""Making an environment equal to a lock."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from resolver.findings import Finding, Outage, error, format_count, join_words, note, warning
from resolver.install import guards, pythons, records, undo, wheels
from resolver.install.carried import CarriedFiles
from resolver.install.installer import Installer
from resolver.install.ledger import Ledger
from resolver.install.plan import PlannedChange, is_kept, plan_changes
from resolver.install.settings import SyncSettings
from resolver.lock import Lock
from resolver.machine.prefix import Prefix, PrefixKind
from resolver.machine.prefix.drift import list_differences


@dataclass(frozen=True)
class SyncResult:
    prefix: Prefix
    changes: tuple[PlannedChange, ...]
    findings: tuple[Finding, ...]
    #: Whether the environment was made anew.
    created: bool

    @property
    def was_equal(self) -> bool:
        return not (self.changes or self.findings)


def sync(lock: Lock, path: Path, settings: SyncSettings) -> SyncResult:
    """Make the environment at `path` equal to the lock.

    Where that cannot be done here, raise a Failure and change nothing.
    """
    prefix = Prefix(path)
    guards.check_host(lock)
    if settings.source:
        settings.progress(f"Checking the files in {settings.source}")
        CarriedFiles(settings.source, lock, settings.root).check()
    outcome, _ = _plan_sync(lock, prefix, settings)
    if settings.dry_run or not (outcome.changes or prefix.is_unfinished):
        return outcome
    with Ledger.hold(prefix, settings.progress) as ledger:
        # Another sync may have finished while this one waited.
        outcome, base = _plan_sync(lock, prefix, settings)
        with ledger.mark_unfinished(clear=outcome.created):
            if base:
                pythons.make_venv(base, prefix)
            # Replacing a package removes the files that it shares with others, which a second round restores.
            for changes in (outcome.changes, None):
                _apply(lock, prefix, changes or plan_changes(lock, prefix, ledger, settings), ledger, settings)
            _confirm(lock, prefix, settings)
            ledger.record(lock, settings)
    if ledger.displaced:
        message = f"new files have taken the place of yours, which are kept: {join_words(ledger.displaced)}"
        return replace(outcome, findings=(*outcome.findings, warning("displaced", message, "Move or delete them.")))
    return outcome


def _plan_sync(lock: Lock, prefix: Prefix, settings: SyncSettings) -> tuple[SyncResult, pythons.Interpreter | None]:
    """Return what there is to do, and the Python to make a new venv from, if one is needed."""
    ledger = Ledger(prefix)
    guards.check_folder(prefix, ledger)
    findings = []
    unfit = guards.explain_unfit_folder(prefix, ledger, lock, settings.python)
    is_half_made = prefix.is_unfinished and prefix.kind is PrefixKind.VENV and not (prefix.executable or lock.conda)
    if unfit and prefix.kind in (PrefixKind.VENV, PrefixKind.CONDA) and not is_half_made:
        guards.check_replaceable(prefix, ledger, unfit, settings.keep)
        mine = undo.list_users_files(prefix)
        kept = f"; {format_count(len(mine), 'file')} of no package, such as {mine[0]}, will stay" if mine else ""
        findings.append(note("recreated", f"{prefix.path} is made anew: {unfit}{kept}"))
    base = pythons.find_interpreter(lock.target, settings.python, prefix) if unfit and not lock.conda else None
    if not unfit:
        findings += _report_leftovers(lock, prefix, settings)
    if settings.source:
        findings += CarriedFiles(settings.source, lock, settings.root).warn_of_changed_sources()
    changes = plan_changes(lock, None if unfit else prefix, ledger, settings)
    return SyncResult(prefix, changes, tuple(findings), bool(unfit)), base


def _report_leftovers(lock: Lock, prefix: Prefix, settings: SyncSettings) -> Iterator[Finding]:
    """Yield what sync leaves as it is, though it makes the environment differ from the lock."""
    anew = "Delete the environment, and run `envresolve sync` again."
    if prefix.settings.get("include-system-site-packages", "").lower() == "true":
        message = f"{prefix.path} also sees the packages of the Python that it was made from, which stay as they are"
        yield warning("system-packages", message, anew)
    if settings.keep and (
        kept := [difference.name for difference in list_differences(prefix, lock) if is_kept(difference, settings)]
    ):
        yield note("kept", f"not in the lock, and kept: {join_words(kept)}")
    if prefix.is_unfinished:
        yield note("unfinished", "the last sync was cut short")
    elif loose := records.list_unrecorded(prefix):
        message = f"site-packages holds code that belongs to no package, and stays as it is: {join_words(loose[:20])}"
        yield warning("unrecorded", message, "Python can import it. Delete it unless you put it there on purpose.")


def _apply(
    lock: Lock, prefix: Prefix, changes: tuple[PlannedChange, ...], ledger: Ledger, settings: SyncSettings
) -> None:
    done = partial(ledger.record, lock, settings)
    if of_conda := [change for change in changes if change.manager == "conda"]:
        from resolver.install import conda

        conda.apply(lock, prefix, of_conda, settings)
        done(of_conda)
    if of_pip := [change for change in changes if change.manager == "pip"]:
        with tempfile.TemporaryDirectory(prefix="envresolve-") as scratch, undo.sweep_on_failure(prefix):
            wheels.apply(lock, prefix, of_pip, Installer(prefix, settings, Path(scratch)), done)


def _confirm(lock: Lock, prefix: Prefix, settings: SyncSettings) -> None:
    left = [difference for difference in list_differences(prefix, lock) if not is_kept(difference, settings)]
    if left:
        lines = (
            f"{difference.name} is {difference.found or 'missing'}, not {difference.wanted or 'removed'}"
            for difference in left
        )
        raise Outage(error("install-failed", f"the installer reported no fault, but {join_words(lines)}"))
