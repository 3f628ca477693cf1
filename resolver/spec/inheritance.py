"""What a target takes from the top level of its spec."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from packaging.specifiers import SpecifierSet

from resolver.build import get_accelerator
from resolver.spec.keys import KEYS
from resolver.spec.torch_value import TorchValue
from resolver.target import Accelerator

#: The parsed values of each key that was given.
Values = dict[str, list[Any]]


def inherit(top: Mapping[str, list[Any]], own: Mapping[str, list[Any]], name: str) -> Values:
    """Return a target's values: its own, and the top level's as defaults or, for some keys, beside them."""
    values = {**top, **own}
    for key in top.keys() & own.keys():
        if KEYS[key].adds:
            values[key] = [*top[key], *own[key]]
        elif KEYS[key].pairs:
            replaced = {pair[0] for pair in own[key]}
            values[key] = [*(pair for pair in top[key] if pair[0] not in replaced), *own[key]]
    drop_unfit_defaults(values, top.keys() - own.keys())
    if top.get("name") and "name" not in own:
        values["name"] = [f"{top['name'][0]}-{name}"]
    if top.get("output") and "output" not in own:
        values["output"] = [_name_own_output(top["output"][0], name, values.get("prefer") == ["conda"])]
    return values


def drop_unfit_defaults(values: Values, defaults: Collection[str]) -> None:
    """Take out the defaults that are about another kind of machine, such as `cuda` for a Mac."""
    gpus, accelerator = list(filter(None, values.get("gpu", ()))), _find_accelerator(values)
    torch = next(iter(values.get("torch", ())), TorchValue(SpecifierSet()))
    names_build = bool(torch.variant or torch.link)
    for key in ("cuda", "rocm"):
        if key in defaults and (key != accelerator or (names_build and "torch" not in defaults)):
            del values[key]
    if torch.variant and "torch" in defaults:
        has_own = any(key in values and key not in defaults for key in ("cuda", "rocm"))
        if has_own or get_accelerator(torch.variant) is not accelerator:
            values["torch"] = [TorchValue(torch.allowed)]
    if "platform" in defaults and any(gpu.platform and [gpu.platform] != values["platform"] for gpu in gpus):
        del values["platform"]
    if "wheels" in defaults and values["wheels"] == ["none"] and values.get("prefer") != ["conda"]:
        del values["wheels"]


def _find_accelerator(values: Values) -> Accelerator:
    """Return the kind of the target's GPUs. `auto` finds only NVIDIA's."""
    return next((gpu.accelerator for gpu in values.get("gpu", ()) if gpu), Accelerator.CUDA)


def _name_own_output(output: str, name: str, is_conda: bool) -> str:
    path = PurePosixPath(output)
    suffix = path.suffix
    if is_conda != (suffix in (".yml", ".yaml")):
        suffix = ".yml" if is_conda else ".txt"
    return str(path.with_name(f"{path.stem}-{name}{suffix}"))
