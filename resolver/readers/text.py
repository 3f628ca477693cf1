"""The text of other people's environment files."""

from __future__ import annotations

from pathlib import Path

from resolver.files import SIZE_LIMIT, decode_text, normalize_newlines, read_bytes
from resolver.findings import InvalidInput, Place, error
from resolver.readers.pip_options import Word

#: A comment in a legacy code page is no reason to refuse a file, and `--fix` must keep its bytes.
KEEP_BYTES = "surrogateescape"


def read_source(file: str) -> str:
    """Return the file's text with plain newlines, or raise InvalidInput."""
    data = read_bytes(Path(file))
    if len(data) > SIZE_LIMIT:
        raise InvalidInput(error("not-text", f"is larger than the limit of {SIZE_LIMIT >> 20} MiB").at(file))
    not_text = InvalidInput(
        error("not-text", "is not text in an encoding that it declares", "Save it as UTF-8.").at(file)
    )
    try:
        text = decode_text(data, KEEP_BYTES)
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    return normalize_newlines(text.lstrip("\ufeff"))


def split_lines(file: str, text: str) -> list[Word]:
    return [Word(line, Place(file, number)) for number, line in enumerate(text.split("\n"), 1)]
