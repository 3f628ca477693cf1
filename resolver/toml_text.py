"""TOML's values with their lines, which its parser does not give."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

# Unlike tomllib before Python 3.15, it reads TOML 1.1, which pixi and uv accept.
import tomli

from resolver.findings import InvalidInput, Place, error

#: The hint for a version that is written as a number.
QUOTE_IT = 'Put it in quotes: TOML reads 3.10 as 3.1, and "3.10" as it stands.'


class TomlValue:
    """A value of any shape. Asking for a shape that it does not have gives an empty one."""

    def __init__(self, value: Any, document: _Document, offset: int) -> None:
        self.value, self._document, self._offset = value, document, offset

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def place(self) -> Place:
        return self._document.locate(self._offset)

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def with_value(self, value: object) -> TomlValue:
        """Return another value that stands at this one's place."""
        return TomlValue(value, self._document, self._offset)

    def get(self, *keys: str) -> TomlValue:
        found = self
        for key in keys:
            value = found.value.get(key) if isinstance(found.value, dict) else None
            offset = found._offset if value is None else self._document.find_key(key, found._offset)
            found = TomlValue(value, self._document, offset)
        return found

    def entries(self) -> Iterator[tuple[str, TomlValue]]:
        return ((key, self.get(key)) for key in (self.value if isinstance(self.value, dict) else ()))

    def items(self) -> Iterator[TomlValue]:
        """Yield a list's items. A single table counts as a list of one."""
        if isinstance(self.value, dict):
            yield self
        after = self._offset
        for value in self.value if isinstance(self.value, list) else ():
            offset = self._document.find_item(value, after)
            yield TomlValue(value, self._document, offset)
            after = offset + 1


class _Document:
    """Finds each key or item as its first spelling after its parent's, outside comments."""

    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self._text = re.sub(r"(?m)(?:^|(?<=\s))#[^\n]*", lambda comment: " " * len(comment[0]), text)
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def locate(self, offset: int) -> Place:
        return Place(self._file, bisect_right(self._starts, offset))

    def find_key(self, key: str, start: int) -> int:
        at = start - 1
        while (at := self._text.find(key, at + 1)) >= 0:
            before = self._text[self._starts[self.locate(at).line - 1] : at]
            after = self._text[at + len(key) : at + len(key) + 80]
            if re.match(r"""["']?\s*(=(?!=)|\.["'\w])""", after) and re.search(r"""(^|[{,.])\s*["']?$""", before):
                return at
            if re.match(r"""["']?\s*[.\]]""", after) and re.fullmatch(r"""\s*\[+(.*\.)?\s*["']?""", before):
                return at
        return start

    def find_item(self, value: object, start: int) -> int:
        if isinstance(value, dict):
            return self.find_key(next(iter(value), ""), start)
        # An escape spells a quote otherwise, so only what precedes one is looked for.
        head = re.split(r'["\\]', str(value))[0]
        end = head == value
        found = (self._text.find(f"{quote}{head}{quote * end}", start) for quote in "\"'")
        return min((at for at in found if at >= 0), default=start)


def load_toml(file: str, text: str) -> TomlValue:
    """Return the file's root table, or raise InvalidInput."""
    try:
        return TomlValue(tomli.loads(text), _Document(file, text), 0)
    except RecursionError:
        raise InvalidInput(error("syntax", "is nested too deeply").at(file, 1)) from None
    except ValueError as cause:
        problem, _, where = str(cause).rpartition(" (at ")
        line = re.match(r"line ([0-9]+)", where)
        finding = error("syntax", f"is not valid TOML: {problem or where}")
        raise InvalidInput(finding.at(file, int(line[1]) if line else text.rstrip().count("\n") + 1)) from cause
