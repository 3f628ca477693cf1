"""Building a lock's sources into wheels, since a build would need the network where it is installed."""

from __future__ import annotations

import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from packaging.utils import parse_wheel_filename

from resolver.commands.fetch.downloads import FetchedFile
from resolver.commands.fetch.tools import gather_tools
from resolver.files import compute_sha256
from resolver.findings import Failure, Finding, Refusal, error, join_words, warning
from resolver.install import pythons, sync
from resolver.install.carried import CarriedFiles
from resolver.install.installer import Installer
from resolver.install.settings import SyncSettings
from resolver.lock.pip import PipPin
from resolver.machine.host.system import explain_unfit_system
from resolver.machine.prefix import Prefix

_ELSEWHERE = "Run `fetch` on a machine like the target, or build a wheel there and name it in the spec."


def refuse_what_cannot_be_built(carried: CarriedFiles, settings: SyncSettings) -> None:
    """Raise Refusal, before any download, if a build needs the locked torch and this machine cannot run it."""
    lock = carried.lock
    names = [pin.name for pin in _list_due(carried) if _is_against_torch(pin)]
    if names and (fault := explain_unfit_system(lock)):
        message = f"{join_words(names)} must be built beside the locked torch, but {fault.message}"
        raise Refusal(error("cannot-carry", message, _ELSEWHERE))
    if names and not lock.conda:
        with _name_failure(names):
            pythons.find_interpreter(lock.target, settings.python, Prefix(carried.folder))


def build_sources(
    carried: CarriedFiles, settings: SyncSettings, tell: Callable[[str], None]
) -> tuple[list[FetchedFile], list[Finding]]:
    """Build what the folder lacks. Return all that is built for the lock."""
    due = _list_due(carried)
    for against_torch in (False, True):
        if pins := [pin for pin in due if _is_against_torch(pin) == against_torch]:
            with tempfile.TemporaryDirectory(prefix=".building-", dir=carried.folder) as scratch:
                prefix = Prefix(Path(scratch, "env").absolute())
                with _name_failure([pin.name for pin in pins]):
                    (_install_the_rest if against_torch else _make_venv)(carried, prefix, settings)
                for pin in pins:
                    _build(pin, carried, prefix, settings)
                    tell(f"built {pin.name}")
    files = [
        FetchedFile(pin.name, "pip", path, compute_sha256(path), "built" if pin in due else "kept")
        for pin in carried.list_built()
        for path in sorted(carried.locate_built(pin).glob("*.whl"))
    ]
    native = [file.name for file in files if file.how == "built" and re.search(r"-linux_\w+\.whl$", file.path.name)]
    message = f"{join_words(native)} was compiled on this machine, and needs its glibc and libraries, or later ones"
    return files, [warning("built-here", message, "Run `envresolve verify` on the target.")] if native else []


def _list_due(carried: CarriedFiles) -> list[PipPin]:
    """An editable project may have come to need other tools, so those are always fetched."""
    return [
        pin
        for pin in carried.list_built()
        if pin.is_editable or any(carried.judge_built(pin)) or carried.list_source_changes(pin)
    ]


def _is_against_torch(pin: PipPin) -> bool:
    return bool(pin.source and pin.source.against_torch)


def _make_venv(carried: CarriedFiles, prefix: Prefix, settings: SyncSettings) -> None:
    """Where the target's Python is not to be had, any serves for a wheel that is pure Python."""
    try:
        base = pythons.find_interpreter(carried.lock.target, settings.python, prefix)
    except Refusal:
        own = pythons.query_interpreter(sys.executable)
        if settings.python or own is None:
            raise
        base = own
    pythons.make_venv(base, prefix)


def _install_the_rest(carried: CarriedFiles, prefix: Prefix, settings: SyncSettings) -> None:
    rest = tuple(pin for pin in carried.lock.packages if not _is_against_torch(pin))
    sync(replace(carried.lock, packages=rest), prefix.path, replace(settings, source=carried.folder))


def _build(pin: PipPin, carried: CarriedFiles, prefix: Prefix, settings: SyncSettings) -> None:
    assert pin.source
    lock, place = carried.lock, carried.locate_built(pin)
    with tempfile.TemporaryDirectory(prefix="envresolve-") as scratch, _name_failure([pin.name]):
        pip, wheels = Installer(prefix, replace(settings, installer="pip"), Path(scratch)), Path(scratch, "wheels")
        wheels.mkdir()
        if pin.source.editable:
            gather_tools(pin, carried, pip, wheels)
        else:
            link = replace(pin, url=carried.locate(pin).resolve().as_uri()).link if pin.sha256 else pin.link
            flags = ["--no-deps", *(["--no-build-isolation"] if pin.source.against_torch else [])]
            pip.make_wheels(lock, [*flags, "--", link], wheels, pin.source.env)
        for wheel in wheels.iterdir():
            if parse_wheel_filename(wheel.name)[3].isdisjoint(lock.target.tags()):
                message = f"this machine makes {wheel.name}, which does not install for {lock.target.describe()}"
                raise Refusal(error("cannot-carry", message))
        shutil.rmtree(place, ignore_errors=True)
        shutil.copytree(wheels, place, dirs_exist_ok=True, copy_function=shutil.copyfile)
    carried.record_built(pin)


@contextmanager
def _name_failure(names: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        message = f"{join_words(names)} cannot be carried as a wheel: {failure.findings[0].message}"
        raise Refusal(error("cannot-carry", message, _ELSEWHERE)) from failure
