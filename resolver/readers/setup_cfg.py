"""setuptools' setup.cfg."""

from __future__ import annotations

import configparser
from collections.abc import Iterator, Sequence

from resolver.findings import InvalidInput, error
from resolver.readers.declared import DeclaredFile
from resolver.readers.package_metadata import describe_package
from resolver.readers.pip_options import Word
from resolver.readers.text import split_lines


def read(file: str, text: str) -> DeclaredFile:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as cause:
        line = getattr(cause, "lineno", None) or getattr(cause, "errors", [(1,)])[0][0]
        message = "is not valid INI: this line is neither a `[section]` nor a `key = value` within one"
        raise InvalidInput(
            error("syntax", message, "Indent it, if it goes on from the line before.").at(file, line)
        ) from cause
    lines = split_lines(file, text)

    def list_lines(section: str, key: str) -> list[Word]:
        return list(_locate(parser.get(section, key, fallback=""), (f"[{section}]", key), lines))

    lists = {"": [*list_lines("options", "install_requires"), *list_lines("options", "install-requires")]}
    if parser.has_section(extras := "options.extras_require"):
        lists |= {extra: list_lines(extras, extra) for extra in parser.options(extras)}
    python = parser.get("options", "python_requires", fallback="")
    return describe_package(parser.get("metadata", "name", fallback=""), python, lists)


def _locate(value: str, headings: Sequence[str], lines: Sequence[Word]) -> Iterator[Word]:
    """Yield a list's items, each at its first spelling below the headings. The parser gives no lines."""
    at = 0
    for heading in headings:
        at = next((each for each in range(at, len(lines)) if lines[each].text.lower().startswith(heading)), at)
    if value.startswith("file:"):
        yield from (Word(f"-r {name.strip()}", lines[at].place) for name in value.removeprefix("file:").split(","))
        return
    # setuptools parts a list at semicolons where it stands on one line.
    for item in value.split("\n" if "\n" in value or "'" in value or '"' in value else ";"):
        at = next((each for each in range(at, len(lines)) if item.strip() in lines[each].text), at)
        # Another key's value, which is listed under that key.
        yield Word("" if item.startswith("%(") else item, lines[at].place)
