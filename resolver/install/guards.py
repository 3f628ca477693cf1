"""Which machines and folders a lock may be installed on."""

from __future__ import annotations

import sys
from collections.abc import Collection
from pathlib import Path
from typing import NoReturn

from resolver.findings import InvalidInput, Refusal, error, join_words
from resolver.install import pythons
from resolver.install.ledger import Ledger
from resolver.lock import Lock
from resolver.machine.host.system import explain_unfit_system
from resolver.machine.prefix import Prefix, PrefixKind, read_distributions

_ELSEWHERE = "Give `--prefix` a new folder."


def check_host(lock: Lock) -> None:
    if fault := explain_unfit_system(lock):
        raise Refusal(fault)


def check_folder(prefix: Prefix, ledger: Ledger) -> None:
    """Raise unless the folder is absent, empty, an environment that nothing else lives on, or one that sync began."""
    if prefix.kind is PrefixKind.ABSENT:
        return
    if prefix.kind is PrefixKind.OTHER and not (ledger.exists and ledger.is_bare()):
        _refuse(prefix, "it is neither a venv nor a conda environment")
    if any(Path(own).exists() and prefix.path.samefile(own) for own in (sys.prefix, sys.base_prefix)):
        _refuse(prefix, "envresolve itself runs from it")
    managers = (*prefix.path.glob("conda-meta/conda-[0-9]*.json"), *prefix.path.glob("condabin"))
    if prefix.kind is PrefixKind.CONDA and not ledger.exists and (managers or (prefix.path / "envs").is_dir()):
        _refuse(prefix, "it is a conda installation's base environment")
    if (prefix.path / "conda-meta" / "frozen").exists():
        _refuse(prefix, "conda-meta/frozen marks it as not to be changed")
    if outside := [path for path in prefix.site_packages if not path.is_relative_to(prefix.path.resolve())]:
        _refuse(prefix, f"its packages lie outside it, in {outside[0]}")


def explain_unfit_folder(prefix: Prefix, ledger: Ledger, lock: Lock, named_python: str | None) -> str | None:
    """Return why changing packages cannot bring the folder to the lock, or None if it can."""
    wanted = lock.target.interpreter
    if prefix.kind is not (PrefixKind.CONDA if lock.conda else PrefixKind.VENV):
        needed = "a conda environment" if lock.conda else "a venv"
        return f"the lock needs {needed}, and it is not one"
    if ledger.moved_from:
        return f"it was moved or copied from {ledger.moved_from}, where its programs still lead"
    if lock.conda:
        found = prefix.python
        return f"it has Python {found}, and the lock {wanted}" if found and found.series != wanted.series else None
    own = prefix.executable and pythons.query_interpreter(str(prefix.executable))
    if not own:
        return "its Python does not run"
    if not own.prefix.samefile(prefix.path):
        _refuse(prefix, f"its Python installs into {own.prefix}")
    if not own.serves(lock.target):
        return f"it has {own}, and the lock needs Python {wanted} on {lock.target.platform}"
    for folder in prefix.site_packages:
        if folder.parent.name not in (f"python{wanted.series}", "Lib") and read_distributions(folder):
            return f"it has packages for {folder.parent.name}, which its {own} does not see"
    if named_python and pythons.find_interpreter(lock.target, named_python, prefix).base != own.base:
        return f"it was made from another Python than {named_python}"
    return None


def check_replaceable(prefix: Prefix, ledger: Ledger, reason: str, keep: Collection[str]) -> None:
    if kept := [distribution.name for distribution in prefix.list_distributions() if distribution.name in keep]:
        message = f"{reason}; it is not made anew, since that would not keep {join_words(kept)}"
        hint = "Leave `--keep` out, and install that again afterwards."
        raise Refusal(error("wrong-environment", message, hint).at(str(prefix.path)))
    if foreign := ledger.list_foreign_entries():
        message = f"{reason}; it is not made anew, since sync did not put {join_words(foreign[:4])} there"
        raise Refusal(error("wrong-environment", message, f"{_ELSEWHERE} Or delete this one.").at(str(prefix.path)))


def _refuse(prefix: Prefix, cause: str) -> NoReturn:
    raise InvalidInput(error("not-an-environment", f"{cause}, so it is left alone", _ELSEWHERE).at(str(prefix.path)))
