"""The extras and groups that a uv project declares to conflict, and which of them one target takes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from packaging.utils import canonicalize_name

from resolver.build import get_accelerator
from resolver.findings import Finding, join_words, warning
from resolver.spec.parts import Part
from resolver.target import Accelerator
from resolver.toml_text import TomlValue


@dataclass
class Settlement:
    #: The parts that stand for the target's kind of build.
    fitting: list[Part] = field(default_factory=list)
    #: Those that cannot be solved with the rest.
    left_out: set[Part] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)


class Conflicts:
    def __init__(self, table: TomlValue, project: str, parts: Collection[Part], variants: Mapping[str, str]) -> None:
        """`variants` holds the variant of torch that a part takes from an index of its own, by the part's name."""
        self._table, self._project, self._parts, self._variants = table, project, parts, variants

    def settle(self, accelerator: Accelerator, variant: str | None, named: Collection[Part]) -> Settlement:
        """`variant` is the one that the target forces, and `named` holds the parts that it asks for."""
        found, variants = Settlement(), self._variants
        kind = Accelerator.CPU if accelerator is Accelerator.MPS else accelerator
        for rivals, line in self._list_sets():
            chosen = [part for part in rivals if part in named]
            builds = [part for part in rivals if part[1] in variants]
            if len({variants[name] for _, name in builds}) > 1 and not chosen:
                same_kind = [part for part in builds if get_accelerator(variants[part[1]]) is kind]
                fitting = [part for part in same_kind if variants[part[1]] == variant] or same_kind
                found.fitting += [part for part in fitting if part not in found.fitting]
                found.left_out.update(rivals)
                continue
            staying = chosen or [part for part in rivals if part not in found.left_out][:1]
            losers = [part for part in rivals if part not in staying and part not in found.left_out]
            found.left_out.update(losers)
            if losers and not chosen:
                names = join_words(f"`{name}`" for _, name in losers)
                message = f"{names} cannot be solved with `{staying[0][1]}`, and so cannot be installed"
                hint = f'A target with `packages = [".[{losers[0][1]}]"]` takes that extra instead.'
                found.findings.append(warning("left-out", message, hint).at(None, line))
        return found

    def _list_sets(self) -> Iterator[tuple[list[Part], int]]:
        for rivals in self._table.items():
            rows = (row for row in rivals.items() if canonicalize_name(row.get("package").text) in ("", self._project))
            parts = [(kind, str(canonicalize_name(row.get(kind).text))) for row in rows for kind in ("extra", "group")]
            yield [part for part in parts if part in self._parts], rivals.place.line
