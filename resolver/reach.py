"""Following needs from package to package."""

from __future__ import annotations

from collections.abc import Iterable, Mapping


def find_reachable(starts: Iterable[str], needs: Mapping[str, Iterable[str]]) -> set[str]:
    """Return these names with all that they need, however indirectly."""
    pending, found = list(starts), set()
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += needs.get(name, ())
    return found
