"""Where a Jetson's torch comes from, and how a spec asks for it."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from resolver.findings import join_words
from resolver.matrix.loading import DATA, read_data
from resolver.target import Gpu
from resolver.versions import Cuda

if TYPE_CHECKING:
    from resolver.matrix.schema.jetson import JetPackRow, JetsonFile


@cache
def _load_table() -> JetsonFile:
    table: JetsonFile = read_data(DATA / "jetson.yaml")
    return table


def _list_jetpacks(gpu: Gpu) -> list[JetPackRow]:
    return [row for row in _load_table()["jetpacks"] if str(gpu.capability) in row["capabilities"]]


def explain_wheels(gpu: Gpu) -> str:
    """Return where each of this Jetson's JetPacks has its torch, and the spec to write."""
    rows = _list_jetpacks(gpu)
    lines = [f"{gpu.name} needs the wheel of torch that was built for its JetPack:"]
    for row in rows:
        where = join_words(row.get("wheels", ["PyTorch's own builds, so `torch` takes a release"]), "or")
        lines.append(f"  JetPack {row['release']} (CUDA {row['cuda']}): {where}")
    if not rows:
        lines.append(f"  Older JetPacks: {_load_table()['older']['where']}")
    example = next((row for row in rows if "example" in row), None)
    wheel = f"{example['example']}  # JetPack {example['release']}" if example else "<the wheel's URL or path>"
    lines += ["Give that wheel in the spec, and its companions by URL in `packages`:"]
    return "\n".join([*lines, f"  gpu: {gpu.name}", f"  torch: {wheel}"])


def explain_libraries(gpu: Gpu, cuda: Cuda) -> str:
    """Return which JetPack has the CUDA that a wheel takes from the system, and what else it may need."""
    releases = [row["release"] for row in _list_jetpacks(gpu) if Cuda.parse(row["cuda"]) == cuda]
    has = f"That CUDA comes with JetPack {join_words(releases)}. " if releases else ""
    return f"{has}Some wheels for Jetsons also need {join_words(_load_table()['undeclared']['libraries'], 'or')}."
