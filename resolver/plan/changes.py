"""What moved between two locks."""

from __future__ import annotations

from dataclasses import dataclass

from resolver.lock import Lock


@dataclass(frozen=True)
class Change:
    """How one package moved.

    `old` is None for a new package and `new` for a dropped one. They are equal where only the file changed.
    """

    name: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        if self.old is None or self.new is None:
            return f"+ {self.name} {self.new}" if self.new else f"- {self.name} {self.old}"
        return f"~ {self.name} {self.old} " + ("(another file)" if self.old == self.new else f"-> {self.new}")


def _list_files(lock: Lock) -> dict[str, tuple[str, str]]:
    found = {pin.name: (pin.version, pin.sha256) for pin in lock.conda}
    # conda's `graphviz` and PyPI's are different packages, and a lock can hold both.
    from_pip = {}
    for pin in lock.packages:
        name = f"{pin.name} (pip)" if pin.name in found else pin.name
        from_pip[name] = (pin.version, pin.identity)
    return found | from_pip


def list_changes(previous: Lock | None, new: Lock) -> tuple[Change, ...]:
    before, after = _list_files(previous) if previous else {}, _list_files(new)
    return tuple(
        Change(name, before[name][0] if name in before else None, after[name][0] if name in after else None)
        for name in sorted({*before, *after})
        if before.get(name) != after.get(name)
    )
