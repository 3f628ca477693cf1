"""From what people and nvidia-smi call a GPU to its architecture."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

from resolver.findings import BadValue, join_words
from resolver.matrix.builds import Matrix
from resolver.target import GFX, Accelerator, Gpu, Platform
from resolver.versions import Capability

if TYPE_CHECKING:
    from resolver.matrix.schema.gpus import GpuFile, GpuNamesRow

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


def _differ_in_arch(gpus: list[Gpu]) -> bool:
    return len({(gpu.arch, gpu.platform) for gpu in gpus}) > 1


class Catalogue:
    def __init__(self, document: GpuFile, matrix: Matrix) -> None:
        self._document = document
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
        lower = text.strip().lower()
        if lower in _NOT_NVIDIA:
            return _NOT_NVIDIA[lower]
        # rocminfo adds the target's features, as in gfx90a:sramecc+:xnack-.
        if match := re.fullmatch(rf"({GFX})(:[a-z]+[+-])*", lower):
            return make_amd_gpu(match[1])
        if match := re.fullmatch(r"(?:sm|compute)[_ -]?([0-9]{2,3})[af]?", lower):
            return self.find_by_capability(Capability.of_digits(match[1]))
        if match := re.fullmatch(r"(?:sm[_ ]?|cc ?)?([0-9]{1,2}\.[0-9])", lower):
            return self.find_by_capability(Capability.parse(match[1]))
        for pattern, problem in self._document["spelling"]["misleading"].items():
            if re.fullmatch(pattern, lower):
                raise BadValue(f"`{text}` {problem}", code="ambiguous-gpu")
        # Cards come first: `P4` is a Tesla, whatever AWS calls its instances.
        meanings = self._meanings.get("".join(self._split_name(lower)), [])
        if _differ_in_arch(meanings):
            each = join_words(
                (f"{gpu.name} ({gpu.capability or gpu.gfx or gpu.accelerator})" for gpu in meanings), "or"
            )
            raise BadValue(f"`{text}` is ambiguous: it can mean {each}", "Write one of those names.", "ambiguous-gpu")
        return meanings[0] if meanings else self._find_instance(text, lower)

    @property
    def spellings(self) -> dict[str, object]:
        """For the page: the words to drop from a name, the names to refuse, and the card that each remainder means."""
        cards = {key: gpus[0].name for key, gpus in self._meanings.items() if not _differ_in_arch(gpus)}
        return {
            "ignored": self._ignored.pattern,
            "misleading": self._document["spelling"]["misleading"],
            "cards": cards,
        }

    def find_by_capability(self, capability: Capability) -> Gpu:
        for known, generation in self._generations.items():
            if capability in (known, generation.formerly):
                return Gpu(known.sm, capability=known, platform=generation.platform)
        nearest = min(self._generations, key=lambda known: abs(int(known.sm[3:]) - int(capability.sm[3:])))
        raise BadValue(f"no known GPU has compute capability {capability}", f"Did you mean `{nearest}`?", "unknown-gpu")

    def _find_instance(self, text: str, lower: str) -> Gpu:
        for cloud in self._document["instances"]:
            for row in cloud["types"]:
                if re.fullmatch(row["pattern"], lower.replace(" ", "_")):
                    if "gpu" in row:
                        return self.cards[row["gpu"]]
                    raise BadValue(f"{cloud['cloud']}'s `{text}` {row.get('problem')}", code="unknown-gpu")
        raise BadValue(f"`{text}` is not a known GPU or cloud instance", self._suggest_nearest(lower), "unknown-gpu")

    def _suggest_nearest(self, lower: str) -> str:
        from difflib import get_close_matches

        names = {key: gpus[0].name for key, gpus in self._meanings.items()}
        examples = [row["example"] for cloud in self._document["instances"] for row in cloud["types"]]
        names.update({"".join(self._split_name(name)): name for name in (*examples, *_NOT_NVIDIA, "auto")})
        near = get_close_matches("".join(self._split_name(lower)).replace("oo", "00"), names, n=3)
        nearest = dict.fromkeys(names[key] for key in near)
        quoted = [f"`{name}`" for name in nearest]
        return f"Did you mean {join_words(quoted, 'or')}? {_BY_CAPABILITY}" if near else _BY_CAPABILITY

    @cached_property
    def _meanings(self) -> dict[str, list[Gpu]]:
        full = {"".join(self._split_name(name)): [gpu] for name, gpu in reversed(self.cards.items())}
        short: dict[str, list[Gpu]] = defaultdict(list)
        aliases = [pair for row, _ in self._list_rows() for pair in row.get("aliases", {}).items()]
        for spelling, name in (*((name, name) for name in self.cards), *aliases):
            for key in self._list_shortenings(self._split_name(spelling)):
                if self.cards[name] not in short[key]:
                    short[key].append(self.cards[name])
        return short | full

    def _list_shortenings(self, words: list[str]) -> Iterator[str]:
        optional = [word for word in self._document["spelling"]["optional"] if word in words]
        for count in range(len(optional) + 1):
            for dropped in combinations(optional, count):
                yield "".join(word for word in words if word not in dropped)

    def _split_name(self, name: str) -> list[str]:
        bare = re.sub(self._document["spelling"]["count"], "", name.lower())
        return self._ignored.sub(" ", " ".join(re.findall(r"[^\W_]+", bare))).split()

    @cached_property
    def _ignored(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(self._document['spelling']['ignored'])})\b")
