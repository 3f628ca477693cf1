"""The ways in which a value may be written, as data. The commands and the matrix page read text by the same steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")

#: Each is a pattern and what replaces it.
Edits = tuple[tuple[str, str], ...]
ANY_TEXT = r"[\s\S]*"
BETWEEN_WORDS = r"[\W_]+"


@dataclass(frozen=True)
class Spelling(Generic[Value]):
    #: For the whole text, in lower case and after the edits. A group named `key` tells its values apart.
    pattern: str
    #: Takes the key and the text as typed, and returns the value or raises BadValue.
    read: Callable[[str, str], Value]
    #: The keys that have a meaning of their own. Text with another key is left to the next spelling.
    list_keys: Callable[[], Collection[str]] = lambda: [""]
    #: If this is set, any other key is read too, and this one is an example.
    other_key: str = ""
    edits: Edits = ()

    def list_all_keys(self) -> list[str]:
        """Return the keys with a meaning of their own, and the example of the others."""
        return [*self.list_keys(), *filter(None, [self.other_key])]

    def find_key(self, text: str) -> str | None:
        """Return the text's key, or None if it is not written in this way."""
        match = re.fullmatch(self.pattern, apply_edits(self.edits, text.strip().lower()))
        if match is None:
            return None
        key = match.groupdict().get("key", "")
        return key if self.other_key or key in self.list_keys() else None


def read_text(text: str, spellings: Iterable[Spelling[Value]]) -> Value:
    """Return the value by the first spelling that the text has. The last one must take any text."""
    for spelling in spellings:
        if (key := spelling.find_key(text)) is not None:
            return spelling.read(key, text)
    raise LookupError(f"no spelling takes {text!r}")


def apply_edits(edits: Edits, text: str) -> str:
    for pattern, replacement in edits:
        text = re.sub(pattern, replacement, text)
    return text
