"""Taking a few small files out of a source archive, in memory. Nothing is unpacked to disk."""

from __future__ import annotations

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial

from resolver.index.source_tree import WANTED

ARCHIVE_LIMIT = 256 << 20
_UNPACKED_LIMIT = 2 << 30
_MEMBER_LIMIT = 4 << 20
_MOST_MEMBERS = 200_000
_MOST_TAKEN = 100

_Member = tuple[str, int, Callable[[], bytes]]


def extract_project_files(content: bytes, subdirectory: str | None = None) -> dict[str, bytes]:
    """Return the files that describe the project, by their path in its folder. Raise ValueError with the fault."""
    taken: dict[str, bytes] = {}
    tops, unpacked = set(), 0
    inner = f"{subdirectory}/" if subdirectory else ""
    try:
        for count, member in enumerate(_list_members(content)):
            unpacked += member[1] if member else 0
            if unpacked > _UNPACKED_LIMIT or count > _MOST_MEMBERS:
                raise ValueError(f"it unpacks to more than {_UNPACKED_LIMIT >> 30} GiB or {_MOST_MEMBERS} files")
            if member is None:
                continue
            stored, size, read = member
            path = stored.removeprefix("./")
            top, _, rest = path.partition("/")
            tops.add(top if rest else "")
            if any(each.startswith(inner) and WANTED.fullmatch(each[len(inner) :]) for each in (path, rest)):
                if size > _MEMBER_LIMIT or len(taken) >= _MOST_TAKEN:
                    raise ValueError(f"its {path} passes the limit of {_MOST_TAKEN} files of {_MEMBER_LIMIT >> 20} MiB")
                taken[path] = read()
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError) as cause:
        raise ValueError("it is not a whole tar or zip archive") from cause
    # As installers do, a sole folder at the top is entered.
    has_one_top = len(tops) == 1 and "" not in tops
    root = f"{tops.pop()}/{inner}" if has_one_top else inner
    return {path[len(root) :]: data for path, data in taken.items() if path.startswith(root)}


def _list_members(content: bytes) -> Iterator[_Member | None]:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            for info in zipped.infolist():
                if not info.filename.endswith("/"):
                    yield info.filename, info.file_size, partial(zipped.read, info)
        return
    with tarfile.open(fileobj=io.BytesIO(content)) as tarred:
        for member in tarred:
            file = tarred.extractfile(member) if member.isfile() else None
            # Folders and links count toward the limit too.
            yield (member.name, member.size, file.read) if file else None
