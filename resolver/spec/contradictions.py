"""Values of a spec that are valid alone, and not together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from resolver.build import get_accelerator
from resolver.findings import Finding, error, join_words
from resolver.matrix.loading import Knowledge
from resolver.spec.inheritance import Values
from resolver.spec.model import Spec
from resolver.target import Accelerator, Gpu, Platform


def find_contradictions(spec: Spec, parsed: Values, known: Knowledge) -> Iterator[tuple[str, Finding]]:
    """Yield each contradiction with the key to blame."""
    accelerators = {gpu.accelerator for gpu in spec.gpus}
    variant = parsed["torch"][0].variant if parsed["torch"] else None
    if None in parsed["gpu"] and spec.gpus:
        yield _clash("gpu", "`auto` cannot stand in a list of GPUs", "Name this machine's GPU instead.")
    yield from find_gpu_contradictions(spec.gpus, spec.platform)
    if variant == "cpu" and parsed["gpu"] and accelerators != {Accelerator.CPU}:
        yield _clash(
            "torch", "`torch` asks for the CPU build, and `gpu` for a GPU", "Remove `+cpu`, or write `gpu: cpu`."
        )
    if variant == "xpu" and parsed["gpu"] and accelerators != {Accelerator.XPU}:
        yield _clash("torch", "`torch` asks for the XPU build, and `gpu` for another device", "Write `gpu: xpu`.")
    for own, toolkit, maker in (("cuda", spec.cuda, "NVIDIA"), ("rocm", spec.rocm, "AMD")):
        if toolkit is None:
            continue
        key, kind = own if parsed[own] else "torch", get_accelerator(toolkit.variant)
        if variant and variant != toolkit.variant:
            yield _clash(own, f"`torch` asks for +{variant}, and `{own}` for {toolkit}", "Keep one of them.")
        # `auto` finds NVIDIA's GPUs only.
        if parsed["gpu"] and kind not in (accelerators or ({Accelerator.CUDA} if None in parsed["gpu"] else {kind})):
            yield _clash(
                key,
                f"`{key}` asks for a {kind.label} build, and `gpu` for {join_words(spec.gpus) or 'auto'}",
                f"Name an {maker} GPU, or ask for no {kind.label} version.",
            )
    if spec.prefer == "pip" and spec.wheels == "none":
        yield _clash("wheels", "`wheels: none` leaves pip no torch to install", "Use `wheels: auto`.")
    for key, requirements in (("packages", spec.packages), ("pip", spec.pip)):
        for name in (requirement.name for requirement in requirements):
            if name == "pytorch" and (key == "pip" or spec.prefer == "pip"):
                hint = "Write `torch`." if key == "pip" else "Remove it: every lock has torch."
                yield _clash(key, "`pytorch` is conda's name; on PyPI it is not PyTorch", hint)
            elif spec.prefer == "conda" and name in known.matrix.conda.facts["selectors"]:
                yield _clash(key, f"`{name}` chooses a flavour of torch, as `gpu` and `cuda` do", "Remove it.")
            elif key == "pip" and spec.wheels == "none" and name in ("torch", *known.matrix.companions.names):
                message = f"{name} under `pip` asks for torch's wheels, and `wheels: none` for conda's build"
                yield _clash(key, message, "Keep one of them.")
    bound = [(key, each.pattern) for key in ("indexes", "find-links") for each in dict.fromkeys(parsed[key])]
    for number, (key, pattern) in enumerate(bound):
        if pattern in (earlier for _, earlier in bound[:number]):
            yield _clash(key, f"`{pattern}` is bound to two addresses", "Keep one of them.")
    if spec.torch_link and spec.prefer == "conda" and spec.wheels == "none":
        yield _clash("wheels", "`wheels: none` rules out the wheel that `torch` gives", "Use `wheels: auto`.")
    if "torch" in spec.compile or spec.bound_page("torch"):
        key = next((key for key, pattern in bound if fnmatchcase("torch", pattern)), "compile")
        hint = "Give one wheel's URL or path as `torch`. ENVRESOLVE_TORCH_INDEX_URL names a mirror of PyTorch's index."
        yield _clash(key, f"`{key}` covers torch, whose build must be known before the solve", hint)
    if spec.file and spec.output and spec.output.lower() == Path(spec.file).name.lower():
        yield _clash("output", "`output` names the spec itself", "Write a file name such as `train.txt`.")
    if spec.python and not spec.python.is_within(spec.python_range):
        message = f"`python` is {spec.python}, and the project requires {spec.python_range}"
        yield _clash("python", message, "Change one of them.")
    names = [name for name, _ in parsed["env"]]
    for name in sorted({name for name in names if names.count(name) > 1}):
        yield _clash("env", f"`{name}` is given twice", "Keep one of them.")
    if spec.conda and spec.prefer != "conda":
        yield _clash("conda", "`conda` lists packages, and this lock is pip's", "Add `prefer: conda`.")


def find_gpu_contradictions(gpus: Sequence[Gpu], platform: Platform | None) -> Iterator[tuple[str, Finding]]:
    """Yield why these GPUs cannot be one target, or not on this platform."""
    split = "Give each its own entry under `targets`."
    accelerators = {gpu.accelerator for gpu in gpus}
    if len(accelerators) > 1:
        yield _clash("gpu", f"no one build serves {join_words(gpus)}", split)
    elif platform:
        for gpu in gpus:
            if gpu.platform not in (None, platform):
                where = "has ROCm builds" if gpu.accelerator is Accelerator.ROCM else "exists"
                message = f"{gpu.name} {where} only on {gpu.platform}, not {platform}"
                yield _clash("platform", message, f"Use `platform: {gpu.platform}`.")
        if platform is Platform.MACOS and accelerators == {Accelerator.CUDA}:
            hint = "Use `gpu: mps` for Apple's GPU, or remove `platform`."
            yield _clash("platform", "macOS has no CUDA builds", hint)
    elif len({gpu.default_platform for gpu in gpus}) > 1:
        each = join_words(f"{gpu.name} is {gpu.default_platform}" for gpu in gpus)
        hint = f"{split} If all are in Arm machines, set `platform: linux-aarch64`."
        yield _clash("gpu", f"the GPUs mix platforms: {each}", hint)


def _clash(key: str, message: str, hint: str) -> tuple[str, Finding]:
    return key, error("contradiction", message, hint)
