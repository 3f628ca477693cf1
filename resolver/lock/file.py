"""A lock file, which holds the lock of each of a spec's targets."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from resolver.files import read_text
from resolver.findings import InvalidInput, error
from resolver.lock import VERSION, Lock, dump_document
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.selection import ByTarget
from resolver.target import Gpu, Platform, Target
from resolver.versions import Driver, Glibc, Python

Locks = ByTarget[Lock]

_HINT = "Restore it from version control, or replace it with `envresolve lock --force`."
_SHARED_KEYS = ("version", "spec_file")


def dump_locks(locks: Locks) -> str:
    if None in locks:
        return locks[None].dumps()
    documents = {name: lock.to_json() for name, lock in locks.items()}
    shared = {key: document.pop(key) for document in documents.values() for key in _SHARED_KEYS}
    return dump_document({**shared, "targets": documents})


def read_locks(path: Path) -> Locks:
    """Return the file's locks, or raise InvalidInput."""
    from resolver.lock.coherence import list_inconsistencies
    from resolver.lock.schema import list_faults

    def refuse(faults: list[str]) -> None:
        if faults:
            findings = (error("bad-lock", f"the lock is damaged: {fault}", _HINT) for fault in faults[:5])
            raise InvalidInput(*(finding.at(str(path)) for finding in findings))

    document = _read_document(path)
    refuse(list_faults(document))
    rows = document.get("targets", {None: document})
    locks = {name: _read_lock(row, document["spec_file"], name) for name, row in rows.items()}
    for name, lock in locks.items():
        refuse([f"for target {name}, {fault}" if name else fault for fault in list_inconsistencies(lock)])
    return locks


def _read_document(path: Path) -> Any:
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as cause:
        finding = error("bad-lock", f"the lock is not valid JSON: {getattr(cause, 'msg', cause)}", _HINT)
        raise InvalidInput(finding.at(str(path), getattr(cause, "lineno", None))) from cause
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        message = f"the lock has format version {version}, and this envresolve reads up to {VERSION}"
        raise InvalidInput(error("newer-lock", message, "Upgrade envresolve.").at(str(path)))
    return document


def _read_lock(row: Mapping[str, Any], spec_file: str, name: str | None) -> Lock:
    return Lock(
        spec_file,
        row["spec"],
        _read_target(row["target"]),
        row["build"],
        tuple(PipPin.of_row(pin) for pin in row["packages"] if pin["manager"] == "pip"),
        row["index"],
        row["torch_index"],
        tuple(CondaPin.of_row(pin) for pin in row["packages"] if pin["manager"] == "conda"),
        name,
    )


def _read_target(row: Mapping[str, Any]) -> Target:
    return Target(
        platform=Platform(row["platform"]),
        gpus=tuple(map(Gpu.of_json, row["gpus"])),
        driver=row["driver"] and Driver.parse(row["driver"]),
        glibc=row["glibc"] and Glibc.parse(row["glibc"]),
        python=Python.parse(row["python"]),
    )
