"""The kinds of GPU. The rules treat the cards of one architecture alike, so the tables have a column for each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from resolver.commands.matrix.page.storage import rename_to_mark
from resolver.findings import BadValue
from resolver.matrix.loading import Knowledge
from resolver.target import Accelerator, Gpu

Kinds = dict[Accelerator, list[Gpu]]


def list_kinds(known: Knowledge) -> Kinds:
    """Return a GPU of each kind, in the order of the columns."""
    found = dict.fromkeys(map(make_kind, list_nameable_gpus(known)))
    return {accelerator: [gpu for gpu in found if gpu.accelerator is accelerator] for accelerator in Accelerator}


def make_kind(gpu: Gpu) -> Gpu:
    return replace(rename_to_mark(gpu, "gpu"), platform=None)


def list_nameable_gpus(known: Knowledge) -> Iterator[Gpu]:
    """Yield each GPU that some text means."""
    yield from known.catalogue.cards.values()
    for spelling in known.catalogue.list_spellings():
        for key in spelling.list_all_keys():
            with suppress(BadValue):
                yield spelling.read(key, "")
