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
    #: For the whole text, in lower case and after the edits. One with keys has a group named `key`.
    pattern: str
    #: Takes the key, which is empty where there are none, and the text as typed. Returns the value or raises BadValue.
    read: Callable[[str, str], Value]
    #: The keys that have a meaning of their own. Text with another key is left to the next spelling.
    list_keys: Callable[[], Collection[str]] | None = None
    #: If this is set, any other key is read too, and this one is an example.
    other_key: str = ""
    edits: Edits = ()

    @property
    def has_keys(self) -> bool:
        return bool(self.list_keys or self.other_key)

    def list_all_keys(self) -> list[str]:
        """Return a key for each of its meanings, the example of the other keys included."""
        own = list(self.list_keys()) if self.list_keys else []
        return [*own, self.other_key] if self.other_key or not self.has_keys else own

    def find_key(self, text: str) -> str | None:
        """Return the text's key, or None if it is not written in this way."""
        match = re.fullmatch(self.pattern, apply_edits(self.edits, text.strip().lower()))
        if match is None:
            return None
        if not self.has_keys:
            return ""
        is_read = self.other_key or (self.list_keys and match["key"] in self.list_keys())
        return match["key"] if is_read else None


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
