"""From what people and nvidia-smi call a GPU to its architecture."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import combinations
from typing import TYPE_CHECKING

from resolver.findings import BadValue, join_words
from resolver.matrix.builds import Matrix
from resolver.matrix.spelling import ANY_TEXT, BETWEEN_WORDS, Edits, Spelling, apply_edits, read_text
from resolver.target import GFX, Accelerator, Gpu, Platform
from resolver.versions import Capability

if TYPE_CHECKING:
    from resolver.matrix.schema.gpus import GpuFile, GpuNamesRow, InstanceRow

_NOT_NVIDIA = {
    "cpu": Gpu("cpu", Accelerator.CPU),
    "mps": Gpu("mps", Accelerator.MPS, platform=Platform.MACOS),
    "xpu": Gpu("xpu", Accelerator.XPU),
}
_BY_CAPABILITY = (
    "A compute capability, such as 8.6, also works: `nvidia-smi --query-gpu=compute_cap --format=csv` prints it."
)


def make_amd_gpu(gfx: str) -> Gpu:
    return Gpu(gfx, Accelerator.ROCM, platform=Platform.LINUX, gfx=gfx)


def _refuse_misleading(problem: str, key: str, text: str) -> Gpu:
    raise BadValue(f"`{text}` {problem}", code="ambiguous-gpu")


class AmbiguousName(BadValue):
    """A name that cards of several architectures have."""

    def __init__(self, text: str, gpus: list[Gpu]) -> None:
        each = join_words((f"{gpu.name} ({gpu.capability or gpu.gfx or gpu.accelerator})" for gpu in gpus), "or")
        super().__init__(f"`{text}` is ambiguous: it can mean {each}", "Write one of those names.", "ambiguous-gpu")
        self.gpus = gpus


class Catalogue:
    def __init__(self, document: GpuFile, matrix: Matrix) -> None:
        self._document, self._matrix = document, matrix
        self._generations = matrix.hardware.generations

    @cached_property
    def cards(self) -> dict[str, Gpu]:
        found: dict[str, Gpu] = {}
        for row, kind in self._list_rows():
            platform = Platform(row["platform"]) if "platform" in row else kind.platform
            for name in row["names"]:
                found.setdefault(name, Gpu(name, kind.accelerator, kind.capability, platform, kind.gfx))
        return found

    def _list_rows(self) -> Iterator[tuple[GpuNamesRow, Gpu]]:
        """Yield each row of names, with what its cards have in common."""
        for row in self._document["cards"]:
            capability = Capability.parse(row["capability"])
            yield row, Gpu(capability.sm, capability=capability, platform=self._generations[capability].platform)
        yield from ((row, make_amd_gpu(row["gfx"])) for row in self._document["amd_cards"])
        yield from ((row, _NOT_NVIDIA["xpu"]) for row in self._document["intel_cards"])

    def find(self, text: str) -> Gpu:
        """Return the GPU that a name, cloud instance, capability or accelerator means, or raise BadValue."""
        if text in self.cards:
            # Working out every spelling takes a tenth of a short run.
            return self.cards[text]
        return read_text(text, self.list_spellings())

    def list_spellings(self) -> Iterator[Spelling[Gpu]]:
        """Yield the ways to write a GPU other than by a card's exact name, in the order in which they are tried."""
        yield Spelling("(?P<key>[a-z]+)", lambda key, _: _NOT_NVIDIA[key], _NOT_NVIDIA.keys)
        # rocminfo adds the target's features, as in gfx90a:sramecc+:xnack-.
        yield Spelling(f"(?P<key>{GFX})(:[a-z]+[+-])*", lambda key, _: make_amd_gpu(key), self._list_gfx, "gfx000")
        yield Spelling(
            r"(?:sm[_ ]?|cc ?)?(?P<key>[0-9]{1,2}\.[0-9])",
            lambda key, _: self.find_by_capability(Capability.parse(key)),
            self._list_capabilities,
            other_key="0.0",
            edits=((r"^(?:sm|compute)[_ -]?([0-9]{1,2})([0-9])[af]?$", r"\1.\2"),),
        )
        for pattern, problem in self._document["spelling"]["misleading"].items():
            yield Spelling(pattern, partial(_refuse_misleading, problem))
        # Cards come first: `P4` is a Tesla, whatever AWS calls its instances.
        yield Spelling("(?P<key>.*)", self._read_card, lambda: self._meanings, edits=self.key_edits)
        for cloud in self._document["instances"]:
            for row in cloud["types"]:
                yield Spelling(row["pattern"], partial(self._read_instance, cloud["cloud"], row), edits=((" ", "_"),))
        yield Spelling(ANY_TEXT, self._refuse_unknown)

    def find_by_capability(self, capability: Capability) -> Gpu:
        for known, generation in self._generations.items():
            if capability in (known, generation.formerly):
                return Gpu(known.sm, capability=known, platform=generation.platform)
        nearest = min(self._generations, key=lambda known: abs(int(known.sm[3:]) - int(capability.sm[3:])))
        raise BadValue(f"no known GPU has compute capability {capability}", f"Did you mean `{nearest}`?", "unknown-gpu")

    @property
    def key_edits(self) -> Edits:
        """What makes a lower-case name into its key: the words that tell cards apart, run together."""
        return (*self._word_edits, (" ", ""))

    @property
    def suggestible(self) -> dict[str, str]:
        """The names that may be offered for a typo, by their keys."""
        names = {key: gpus[0].name for key, gpus in self._meanings.items()}
        examples = [row["example"] for cloud in self._document["instances"] for row in cloud["types"]]
        return names | {self._make_key(name): name for name in (*examples, *_NOT_NVIDIA)}

    def _list_capabilities(self) -> list[str]:
        former = [generation.formerly for generation in self._generations.values() if generation.formerly]
        return [str(capability) for capability in (*self._generations, *former)]

    def _list_gfx(self) -> list[str]:
        """Return the AMD targets that any table names."""
        builds = [build for build in self._matrix.list_builds(Platform.LINUX) if build.rocm]
        found = {gfx for build in builds for gfx in build.archs or ()}
        found.update(gfx for issue in self._matrix.issues for gfx in issue["when"].get("gfx", ()))
        return sorted(found.union(row["gfx"] for row in self._document["amd_cards"]))

    def _read_card(self, key: str, text: str) -> Gpu:
        meanings = self._meanings[key]
        if len({(gpu.arch, gpu.platform) for gpu in meanings}) > 1:
            raise AmbiguousName(text, meanings)
        return meanings[0]

    def _read_instance(self, cloud: str, row: InstanceRow, key: str, text: str) -> Gpu:
        if "gpu" not in row:
            raise BadValue(f"{cloud}'s `{text}` {row.get('problem')}", code="unknown-gpu")
        return self.cards[row["gpu"]]

    def _refuse_unknown(self, key: str, text: str) -> Gpu:
        from difflib import get_close_matches

        names = self.suggestible | {"auto": "auto"}
        near = get_close_matches(self._make_key(text.strip()).replace("oo", "00"), names, n=3)
        quoted = dict.fromkeys(f"`{names[each]}`" for each in near)
        hint = f"Did you mean {join_words(quoted, 'or')}? {_BY_CAPABILITY}" if near else _BY_CAPABILITY
        raise BadValue(f"`{text}` is not a known GPU or cloud instance", hint, "unknown-gpu")

    @cached_property
    def _meanings(self) -> dict[str, list[Gpu]]:
        full = {self._make_key(name): [gpu] for name, gpu in reversed(self.cards.items())}
        short: dict[str, list[Gpu]] = defaultdict(list)
        aliases = [pair for row, _ in self._list_rows() for pair in row.get("aliases", {}).items()]
        for spelling, name in (*((name, name) for name in self.cards), *aliases):
            for key in self._list_shortenings(apply_edits(self._word_edits, spelling.lower()).split()):
                if self.cards[name] not in short[key]:
                    short[key].append(self.cards[name])
        return short | full

    def _list_shortenings(self, words: list[str]) -> Iterator[str]:
        optional = [word for word in self._document["spelling"]["optional"] if word in words]
        for count in range(len(optional) + 1):
            for dropped in combinations(optional, count):
                yield "".join(word for word in words if word not in dropped)

    def _make_key(self, name: str) -> str:
        return apply_edits(self.key_edits, name.lower())

    @cached_property
    def _word_edits(self) -> Edits:
        spelling = self._document["spelling"]
        return (spelling["count"], ""), (BETWEEN_WORDS, " "), (rf"\b(?:{'|'.join(spelling['ignored'])})\b", " ")
