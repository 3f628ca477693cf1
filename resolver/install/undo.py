"""Changing an environment so that a failure costs nothing that it had, and leaves nothing behind."""

from __future__ import annotations

import contextlib
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from resolver.install import records
from resolver.machine.prefix import SYNC_FOLDER, Prefix

_ACTIVATION = r"(bin|Scripts)/(activate(\.(bat|csh|fish|nu|ps1|xsh))?|activate_this\.py|deactivate\.bat)"
# What `venv` and conda write, and no package lists.
_OF_THE_ENVIRONMENT = re.compile(
    r"pyvenv\.cfg|lib64|conda-meta/(history|created_at|.*\.json)|CACHEDIR\.TAG|\.gitignore|\.lock|.*/_virtualenv\.(py|pth)"
    rf"|(bin|Scripts)/(python|\U0001d70bthon)[\d.]*[tw]?(\.exe)?|{_ACTIVATION}",
    re.IGNORECASE,
)
# `venv` writes all of its activation scripts within this many seconds.
_AT_ONCE = 0.1


def list_users_files(prefix: Prefix) -> list[str]:
    """Return the files that came neither with the environment nor with a package, as paths inside it.

    An activation script that was edited is among them.
    """
    root = prefix.path.resolve()
    names = [Path(path).relative_to(root).as_posix() for path in records.list_unlisted(prefix)]
    times = {name: (root / name).lstat().st_mtime for name in names if re.fullmatch(_ACTIVATION, name, re.IGNORECASE)}
    edited = {name for name, time in times.items() if time > min(times.values()) + _AT_ONCE}
    return sorted(name for name in names if name in edited or not _OF_THE_ENVIRONMENT.fullmatch(name))


@contextlib.contextmanager
def set_aside(prefix: Prefix, list_own: Callable[[], Collection[str]]) -> Iterator[None]:
    """Empty the prefix for the block. `list_own` gives the entries at its top that are sync's work.

    If the block fails, the old environment comes back. Either way `restore_users_files` must follow.
    """
    root = prefix.path
    old = Path(tempfile.mkdtemp(prefix="old-", dir=root / SYNC_FOLDER))
    for name in list_users_files(prefix):
        _move(root / name, root / SYNC_FOLDER / "kept" / name)
    # What marks it as an environment goes last, so that a run that is killed still leaves one.
    for name in sorted(list_own(), key=("pyvenv.cfg", "conda-meta").__contains__):
        (root / name).rename(old / name)
    try:
        yield
    except BaseException:
        for name in list_own():
            records.discard(root / name)
        for path in old.iterdir():
            path.rename(root / path.name)
        raise


def restore_users_files(prefix: Prefix) -> list[Path]:
    """Put back the files that `set_aside` took, in this run or a killed one, and delete the old environment.

    Return the files whose place is now taken by other content. They stay where they are.
    """
    home, kept = prefix.path / SYNC_FOLDER, prefix.path / SYNC_FOLDER / "kept"
    left = []
    for path in map(Path, records.walk_files(kept)):
        place = prefix.path / path.relative_to(kept)
        if not (place.exists() or place.is_symlink()):
            _move(path, place)
        elif not (path.is_file() and place.is_file() and path.read_bytes() == place.read_bytes()):
            left.append(path)
    for folder in (*home.glob("old-*"), *(() if left else home.glob("kept"))):
        shutil.rmtree(folder)
    return left


@contextlib.contextmanager
def sweep_on_failure(prefix: Prefix) -> Iterator[None]:
    """If the block fails, delete the files that it wrote and that no package lists, as of a wheel half unpacked.

    Only the folders of packages and programs are swept. Elsewhere a new file may be a running job's.
    """
    before = set(list_users_files(prefix))
    try:
        yield
    except BaseException:
        for name in set(list_users_files(prefix)) - before:
            if not re.match(r"(bin|Scripts|.*/site-packages)/", name):
                continue
            path = prefix.path / name
            path.unlink()
            # An empty folder would still import, as a namespace package.
            with contextlib.suppress(OSError):
                for folder in path.parents:
                    if folder.name in ("site-packages", "bin", "Scripts"):
                        break
                    folder.rmdir()
        raise


def _move(path: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    path.replace(place)
