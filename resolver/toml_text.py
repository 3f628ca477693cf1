"""TOML's values with their lines, which its parser does not give."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

# Unlike tomllib before Python 3.15, it reads TOML 1.1, which pixi and uv accept.
import tomli

from resolver.findings import InvalidInput, Place, error

#: The hint for a version that is written as a number.
QUOTE_IT = 'Put it in quotes: TOML reads 3.10 as 3.1, and "3.10" as it stands.'


class TomlValue:
    """A value of any shape. Asking for a shape that it does not have gives an empty one."""

    __slots__ = ("_document", "_start", "value")

    def __init__(self, value: Any, document: _Document, start: Callable[[], int]) -> None:
        """`start` finds its offset in the text. That takes a search, and few values are asked for their place."""
        self.value, self._document, self._start = value, document, start

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def place(self) -> Place:
        return self._document.locate(self._start())

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def with_value(self, value: object) -> TomlValue:
        """Return another value that stands at this one's place."""
        return TomlValue(value, self._document, self._start)

    def get(self, *keys: str) -> TomlValue:
        found = self
        for key in keys:
            value = found.value.get(key) if isinstance(found.value, dict) else None
            start = found._start if value is None else partial(self._document.find_key_after, key, found._start)
            found = TomlValue(value, self._document, start)
        return found

    def entries(self) -> Iterator[tuple[str, TomlValue]]:
        return ((key, self.get(key)) for key in (self.value if isinstance(self.value, dict) else ()))

    def items(self) -> Iterator[TomlValue]:
        """Yield a list's items. A single table counts as a list of one."""
        if isinstance(self.value, dict):
            yield self
        values = self.value if isinstance(self.value, list) else []
        offsets: list[int] = []

        def find(position: int) -> int:
            while len(offsets) <= position:
                after = offsets[-1] + 1 if offsets else self._start()
                offsets.append(self._document.find_item(values[len(offsets)], after))
            return offsets[position]

        for position, value in enumerate(values):
            yield TomlValue(value, self._document, partial(find, position))

    def list_tables(self, key: str) -> list[TomlValue]:
        """Return the tables that the document's `[[key]]` headers start."""
        tables, starts = list(self.get(key).items()), self._document.find_headers(key)
        if len(starts) != len(tables):
            return tables
        return [
            TomlValue(table.value, self._document, partial(int, at)) for table, at in zip(tables, starts, strict=True)
        ]


class _Document:
    """Finds each key or item as its first spelling after its parent's, outside comments."""

    def __init__(self, file: str, text: str) -> None:
        self._file, self._whole = file, text
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    @cached_property
    def _text(self) -> str:
        return re.sub(r"(?m)(?:^|(?<=\s))#[^\n]*", lambda comment: " " * len(comment[0]), self._whole)

    def find_headers(self, key: str) -> list[int]:
        return [match.start() for match in re.finditer(re.escape(f"[[{key}]]"), self._whole)]

    def find_key_after(self, key: str, start: Callable[[], int]) -> int:
        return self.find_key(key, start())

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
        return TomlValue(tomli.loads(text), _Document(file, text), lambda: 0)
    except RecursionError:
        raise InvalidInput(error("syntax", "is nested too deeply").at(file, 1)) from None
    except ValueError as cause:
        problem, _, where = str(cause).rpartition(" (at ")
        line = re.match(r"line ([0-9]+)", where)
        finding = error("syntax", f"is not valid TOML: {problem or where}")
        raise InvalidInput(finding.at(file, int(line[1]) if line else text.rstrip().count("\n") + 1)) from cause
