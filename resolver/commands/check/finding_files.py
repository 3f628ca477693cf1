"""The files below a folder that may describe an environment, less those that git ignores."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from resolver.files import read_if_text
from resolver.findings import InvalidInput, error
from resolver.readers import kinds

#: What shows that a folder holds installed packages.
_INSTALLED = ("pyvenv.cfg", "conda-meta")
_NEVER = (".git", ".ipynb_checkpoints", "node_modules", "site-packages")
#: A longer file is data, unless its name says otherwise.
_LONGEST_UNNAMED = 1 << 20

#: Each with the folder that its patterns start at, outermost first.
_Rules = Sequence[tuple[Path, GitIgnoreSpec]]


def find_files(folder: str) -> list[str]:
    """Return the files in order of name, or raise InvalidInput. Links to folders are not followed."""
    start = Path(folder).resolve()
    above = [start, *start.parents]
    top = next((at for at, path in enumerate(above) if (path / ".git").exists()), 0)
    rules = _read_rules(above[top], ".git/info/exclude")
    for parent in reversed(above[1 : top + 1]):
        rules += _read_rules(parent, ".gitignore")
    if not os.access(start, os.R_OK | os.X_OK):
        raise InvalidInput(error("unreadable", "cannot be read: Permission denied").at(folder))
    return [str(Path(folder, path.relative_to(start))) for path in _walk(start, rules)]


def _walk(folder: Path, rules: _Rules) -> Iterator[Path]:
    rules = [*rules, *_read_rules(folder, ".gitignore")]
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = folder / entry.name
        if entry.is_dir(follow_symlinks=False):
            if _is_searched(path) and not _is_ignored(path, "/", rules):
                yield from _walk(path, rules)
        elif _is_candidate(entry) and not _is_ignored(path, "", rules):
            yield path


def _is_candidate(entry: os.DirEntry[str]) -> bool:
    if not re.search(kinds.CANDIDATES, entry.name) or not entry.is_file():
        return False
    return entry.stat().st_size <= _LONGEST_UNNAMED or kinds.detect_by_name(entry.name) is not None


def _is_searched(folder: Path) -> bool:
    if folder.name in _NEVER or not os.access(folder, os.R_OK | os.X_OK):
        return False
    return not any((folder / name).exists() for name in _INSTALLED)


def _read_rules(folder: Path, name: str) -> list[tuple[Path, GitIgnoreSpec]]:
    lines = (read_if_text(folder / name) or "").split("\n")
    # git passes over a pattern that is not valid.
    valid = [line for line in lines if line.strip() not in ("", "!") and not line.rstrip().endswith("\\")]
    return [(folder, GitIgnoreSpec.from_lines(valid))] if valid else []


def _is_ignored(path: Path, end: str, rules: _Rules) -> bool:
    """The nearest file with a pattern for the path decides."""
    answers = (spec.check_file(path.relative_to(start).as_posix() + end).include for start, spec in reversed(rules))
    return next((answer for answer in answers if answer is not None), False)
