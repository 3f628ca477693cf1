"""Finding installed files whose content is no longer their package's.

uv and conda link files from a cache, so an edit in one environment changes the cache and every environment that shares
it. Hashing gigabytes on each run would be slow, so only a file that may have been written to is read.
"""

from __future__ import annotations

import base64
import contextlib
import json
import math
import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from resolver.files import compute_sha256
from resolver.machine.prefix import CondaPackage, Distribution, Prefix

# No wheel takes longer to unpack. A file that is older than that was put there with its time kept, as by `cp -p`.
_UNPACKING_NS = 600 * 10**9


def list_edited(prefix: Prefix, package: Distribution | CondaPackage, stats: dict[str, os.stat_result]) -> list[str]:
    """Return the hashes of the package's files that were written since it was installed, and differ from its record."""
    record = package.path / "RECORD" if isinstance(package, Distribution) else prefix.locate_record(package)
    try:
        installed = record.stat().st_mtime_ns
        # conda's files keep the times that they have in their archive.
        is_wheel = isinstance(package, Distribution)
        earliest = record.with_name("WHEEL").stat().st_mtime_ns - _UNPACKING_NS if is_wheel else -math.inf
    except OSError:
        return []
    touched = [path for path, stat in stats.items() if not earliest <= stat.st_mtime_ns <= installed]
    listed = _read_hashes(prefix, package) if touched else {}
    return [found for path in touched if path in listed and (found := _hash_file(path)) != listed[path]]


def list_tainted(prefix: Prefix, names: Collection[str], started: int) -> list[str]:
    """Return those of the named packages for which uv's cache gave other content than their wheels have.

    `started` is the time, by the environment's own disk, at which their installation began.
    """
    distributions = prefix.list_distributions()
    suspects = {each.name: _list_suspects(each, started) for each in distributions if each.name in names}
    if not any(suspects.values()):
        return []
    # Two packages may write one file, which then has either's content.
    listed = defaultdict(set)
    for distribution in distributions:
        for path, digest in _read_hashes(prefix, distribution).items():
            listed[path].add(digest)
    return [
        name
        for name, paths in suspects.items()
        if any(path in listed and _hash_file(path) not in listed[path] for path in paths)
    ]


def _list_suspects(distribution: Distribution, started: int) -> list[str]:
    """Return the files that may have changed since their wheel was unpacked. Its WHEEL file tells when that was."""
    try:
        unpacked = (distribution.path / "WHEEL").stat()
    except OSError:
        return []
    # A copy has lost the time of the cache's file.
    is_linked = unpacked.st_nlink > 1
    if is_linked and unpacked.st_mtime_ns >= started:
        return []
    suspects = []
    for file in distribution.list_files():
        path = os.path.normpath(f"{distribution.path.parent}/{file.path}")
        with contextlib.suppress(OSError, ValueError):
            stat = os.lstat(path)
            is_of_then = 0 <= unpacked.st_mtime_ns - stat.st_mtime_ns <= _UNPACKING_NS
            if not (is_linked and is_of_then) or str(stat.st_size) != file.size:
                suspects.append(path)
    return suspects


def _read_hashes(prefix: Prefix, package: Distribution | CondaPackage) -> dict[str, str]:
    """Return the SHA-256 that the package's record gives for each file, by its absolute path."""
    hashes = {}
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        if isinstance(package, Distribution):
            for file in (file for file in package.list_files() if file.digest.startswith("sha256=")):
                digest = base64.urlsafe_b64decode(file.digest.removeprefix("sha256=") + "==").hex()
                hashes[os.path.normpath(f"{package.path.parent}/{file.path}")] = digest
        else:
            root = prefix.path.resolve()
            for row in json.loads(prefix.locate_record(package).read_bytes())["paths_data"]["paths"]:
                if row["path_type"] == "hardlink" and (digest := row.get("sha256_in_prefix") or row.get("sha256")):
                    hashes[os.path.normpath(f"{root}/{row['_path']}")] = digest
    return hashes


def _hash_file(path: str) -> str:
    try:
        return compute_sha256(Path(path))
    except OSError:
        return ""
