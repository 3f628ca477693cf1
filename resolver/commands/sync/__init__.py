"""Making an environment equal to a lock."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from resolver.commands.sync import guards, pythons, records, wheels
from resolver.commands.sync.installer import Installer
from resolver.commands.sync.ledger import Ledger
from resolver.commands.sync.plan import Change, is_kept, plan
from resolver.commands.sync.settings import Settings
from resolver.findings import Finding, Outage, error, listed, note, warning
from resolver.lock import Lock
from resolver.machine.prefix import Kind, Prefix
from resolver.machine.prefix.drift import differences


@dataclass(frozen=True)
class Outcome:
    prefix: Prefix
    changes: tuple[Change, ...]
    findings: tuple[Finding, ...]
    #: Whether the environment was made anew.
    created: bool

    @property
    def was_equal(self) -> bool:
        return not (self.changes or self.findings)


def sync(lock: Lock, path: Path, settings: Settings) -> Outcome:
    """Raises a Failure, with nothing changed, where the lock cannot be installed at `path` on this machine."""
    prefix = Prefix(path)
    guards.check_host(lock)
    outcome, _ = _survey(lock, prefix, settings)
    if settings.dry_run or not (outcome.changes or prefix.is_unfinished):
        return outcome
    with Ledger.held(prefix, settings.progress) as ledger:
        # Another sync may have finished while this one waited.
        outcome, base = _survey(lock, prefix, settings)
        with ledger.changing(clear=outcome.created):
            if base:
                pythons.make_venv(base, prefix)
            # Replacing a package removes the files that it shares with others, which a second round restores.
            for changes in (outcome.changes, None):
                _apply(lock, prefix, changes or plan(lock, prefix, ledger, settings), ledger, settings)
            _confirm(lock, prefix, settings)
            ledger.record(lock, settings.root)
    return outcome


def _survey(lock: Lock, prefix: Prefix, settings: Settings) -> tuple[Outcome, pythons.Interpreter | None]:
    """What there is to do, and the Python to make a new venv from, if one is needed."""
    ledger = Ledger(prefix)
    guards.check_folder(prefix, ledger)
    findings = []
    unfit = guards.unfitness(prefix, ledger, lock, settings.python)
    is_half_made = prefix.is_unfinished and prefix.kind is Kind.VENV and not (prefix.executable or lock.conda)
    if unfit and prefix.kind in (Kind.VENV, Kind.CONDA) and not is_half_made:
        guards.check_replaceable(prefix, ledger, unfit, settings.keep)
        findings.append(note("recreated", f"{prefix.path} is made anew: {unfit}"))
    base = pythons.find(lock.target, settings.python, prefix) if unfit and not lock.conda else None
    if not unfit:
        findings += _beside_the_lock(lock, prefix, settings)
    changes = plan(lock, None if unfit else prefix, ledger, settings)
    return Outcome(prefix, changes, tuple(findings), bool(unfit)), base


def _beside_the_lock(lock: Lock, prefix: Prefix, settings: Settings) -> Iterator[Finding]:
    """What sync leaves as it is, though it makes the environment differ from the lock."""
    anew = "Delete the environment, and run `envresolve sync` again."
    if prefix.settings.get("include-system-site-packages", "").lower() == "true":
        message = f"{prefix.path} also sees the packages of the Python that it was made from, which stay as they are"
        yield warning("system-packages", message, anew)
    if settings.keep and (kept := [each.name for each in differences(prefix, lock) if is_kept(each, settings)]):
        yield note("kept", f"not in the lock, and kept: {listed(kept)}")
    if prefix.is_unfinished:
        yield note("unfinished", "the last sync was cut short")
    elif loose := records.unrecorded(prefix):
        message = f"site-packages holds code that belongs to no package, and stays as it is: {listed(loose)}"
        yield warning("unrecorded", message, "Python can import it. Delete it unless you put it there on purpose.")


def _apply(lock: Lock, prefix: Prefix, changes: tuple[Change, ...], ledger: Ledger, settings: Settings) -> None:
    done = partial(ledger.record, lock, settings.root)
    if of_conda := [each for each in changes if each.manager == "conda"]:
        from resolver.commands.sync import conda

        conda.apply(lock, prefix, of_conda, settings)
        done(of_conda)
    if of_pip := [each for each in changes if each.manager == "pip"]:
        with tempfile.TemporaryDirectory(prefix="envresolve-") as scratch:
            wheels.apply(lock, prefix, of_pip, Installer(prefix, settings, Path(scratch)), done)


def _confirm(lock: Lock, prefix: Prefix, settings: Settings) -> None:
    left = [each for each in differences(prefix, lock) if not is_kept(each, settings)]
    if left:
        told = (f"{each.name} is {each.found or 'missing'}, not {each.wanted or 'removed'}" for each in left)
        raise Outage(error("install-failed", f"the installer reported no fault, but {listed(told)}"))
