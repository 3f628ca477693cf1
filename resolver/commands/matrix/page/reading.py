"""The tables by which the page reads a GPU, a driver and a platform as the commands do. web/reading.js follows them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

from resolver.commands.matrix.page.kinds import Kinds, list_nameable_gpus, make_kind
from resolver.commands.matrix.page.storage import Storage, mark, mark_gpus, rename_to_mark
from resolver.findings import BadValue
from resolver.matrix.gpus import AmbiguousName
from resolver.matrix.loading import Knowledge
from resolver.matrix.spelling import BETWEEN_WORDS, Edits, Spelling, Value
from resolver.project.request import make_target
from resolver.spec.contradictions import find_gpu_contradictions
from resolver.spec.hardware_values import list_driver_spellings, list_platform_spellings
from resolver.target import Gpu, Platform
from resolver.versions import Cuda, Driver, to_optional_text


def tabulate_reading(known: Knowledge, kinds: Kinds, storage: Storage) -> dict[str, Any]:
    catalogue = known.catalogue
    gpus = list(dict.fromkeys(list_nameable_gpus(known)))
    numbers = {gpu: number for number, gpu in enumerate(gpus)}
    families = {_name_family(gpu): gpu for gpu in gpus}
    return {
        "gpus": [_describe_gpu(gpu, kinds, known) for gpu in gpus],
        "cards": {name: numbers[gpu] for name, gpu in catalogue.cards.items() if "," not in name},
        "spellings": {
            "gpu": _tabulate_spellings([*_list_refused_spellings(), *catalogue.list_spellings()], numbers.__getitem__),
            "driver": _tabulate_spellings(list_driver_spellings(known), lambda given: _describe_driver(given, known)),
            "platform": _tabulate_spellings(list_platform_spellings(), str),
        },
        "suggestible": {"edits": _convert_edits(catalogue.key_edits), "names": catalogue.suggestible},
        "contradictions": dict(_tabulate_contradictions(families, storage)),
    }


def _list_refused_spellings() -> Iterator[Spelling[Gpu]]:
    """Yield what a spec takes, or has its own advice on, and a field of the page cannot."""

    def refuse(pattern: str, problem: str, hint: str) -> Spelling[Gpu]:
        def read(key: str, text: str) -> Gpu:
            raise BadValue(f"`{text}` {problem}", hint)

        return Spelling(pattern, read)

    yield refuse("auto", "cannot be used here, as a page does not see your GPU", "`nvidia-smi -L` prints its name.")
    yield refuse(".*,.*", "names several GPUs at once", "Give each a field of its own.")


def _describe_gpu(gpu: Gpu, kinds: Kinds, known: Knowledge) -> dict[str, object]:
    generation = gpu.capability and known.matrix.hardware.generations[gpu.capability]
    return {
        "name": gpu.name,
        "label": str(gpu),
        "about": ", ".join(filter(None, [generation.name if generation else gpu.accelerator.label, gpu.arch])),
        "accelerator": gpu.accelerator,
        "kind": kinds[gpu.accelerator].index(make_kind(gpu)),
        "family": _name_family(gpu),
        "platform": gpu.default_platform,
        "takesDriver": bool(generation),
        "lastDriver": to_optional_text(generation and generation.last_driver),
    }


def _describe_driver(given: Driver | Cuda, known: Knowledge) -> dict[str, str]:
    """Return the driver as a spec has it, and the number that it stands for on each platform."""
    numbers = {
        platform.value: str(make_target((), given, platform, None, known.matrix).driver) for platform in Platform
    }
    return {"inSpec": f"CUDA {given}" if isinstance(given, Cuda) else str(given), **numbers}


def _tabulate_spellings(spellings: Iterable[Spelling[Value]], describe: Callable[[Value], object]) -> list[object]:
    def read(spelling: Spelling[Value], key: str) -> dict[str, object]:
        try:
            return {"value": describe(spelling.read(key, mark("text")))}
        except BadValue as fault:
            # A hint about the example says nothing of other keys, and the quotes in one are for YAML.
            hint = "" if key and key == spelling.other_key else fault.finding.hint.replace('"', "")
            choices = [gpu.name for gpu in fault.gpus] if isinstance(fault, AmbiguousName) else []
            return {"message": str(fault), "hint": hint, "choices": choices}

    return [
        {
            "edits": _convert_edits(spelling.edits),
            "pattern": spelling.pattern.replace("(?P<", "(?<"),
            "meanings": {key: read(spelling, key) for key in spelling.list_all_keys()},
            "hasKeys": spelling.has_keys,
            "otherKey": spelling.other_key,
        }
        for spelling in spellings
    ]


def _convert_edits(edits: Edits) -> list[tuple[str, str]]:
    """Return the edits in JavaScript's dialect, where a group is `$1`, and `\\w` takes only ASCII."""
    return [
        (r"[^\p{L}\p{N}]+" if pattern == BETWEEN_WORDS else pattern, re.sub(r"\\([0-9])", r"$\1", replacement))
        for pattern, replacement in edits
    ]


def _name_family(gpu: Gpu) -> str:
    """Return what decides which other GPUs and platforms a GPU can stand with."""
    return f"{gpu.accelerator} on {gpu.platform or 'any'}"


def _tabulate_contradictions(families: dict[str, Gpu], storage: Storage) -> Iterator[tuple[str, int]]:
    """Yield why two GPUs cannot be one target on a platform, or with none given. More can if each two can."""
    for one, other, platform in product(families, families, [None, *Platform]):
        pair = rename_to_mark(families[one], "gpu"), rename_to_mark(families[other], "other")
        if found := next(find_gpu_contradictions(pair, platform), None):
            key, finding = found
            # The command's hints are about a spec's keys.
            if key == "platform":
                hint = "Pick another platform."
            elif pair[0].accelerator is pair[1].accelerator:
                hint = "Pick the platform that they are all on, or ask for each by itself."
            else:
                hint = "Ask for each by itself."
            stored = storage.add_finding(finding._replace(hint=hint), mark_gpus(gpu=pair[0], other=pair[1]))
            yield f"{one}|{other}|{platform or ''}", stored
