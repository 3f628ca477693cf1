"""From a file and flags to a valid spec, or to all of its errors at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from resolver.build import get_accelerator
from resolver.findings import BadValue, Finding, InvalidInput, error, join_words
from resolver.matrix.loading import Knowledge
from resolver.spec.document import SpecEntry, read_entries
from resolver.spec.keys import KEYS
from resolver.spec.model import Spec
from resolver.spec.requirements import add_project_name
from resolver.target import Accelerator, Platform
from resolver.versions import Cuda, Rocm


def read_spec(path: Path | None, known: Knowledge, flags: Mapping[str, Sequence[str]] | None = None) -> Spec:
    """Return the spec, or raise InvalidInput with all of its errors.

    `flags` holds texts by key, which replace the file's.
    """
    file = str(path) if path else None
    entries, problems = read_entries(path) if path else ({}, [])
    for key, texts in (flags or {}).items():
        entries[key] = SpecEntry(tuple((text.strip(), None) for text in texts))

    def placed(finding: Finding, line: int | None) -> Finding:
        return finding.at(file, line) if line else finding

    parsed: dict[str, list[Any]] = {key: [] for key in KEYS}
    home = path.parent if path else Path()
    paths: dict[str, str] = {}
    for key, entry in entries.items():
        for text, line in entry.items:
            try:
                parsed[key].append(KEYS[key].parse(add_project_name(text, home) if KEYS[key].links else text, known))
                if KEYS[key].links and parsed[key][-1].url:
                    paths |= _compute_digests(parsed[key][-1].url, home)
            except BadValue as fault:
                found = fault.finding
                problems.append(
                    placed(error(found.code, f"{key if line else '--' + key}: {found.message}", found.hint), line)
                )
    if "gpu" not in entries:
        example = "a line such as `gpu: H100`" if path else "`--gpu H100`"
        hint = f"Add {example}; `cpu` and `auto` (this machine) also work."
        problems.append(error("missing-key", "`gpu` is required", hint).at(file, 1 if file else None))

    spec = _assemble(parsed, file, {key: entry.line for key, entry in entries.items() if entry.line})
    spec = replace(spec, paths=paths)
    problems += [placed(finding, spec.lines.get(key)) for key, finding in _find_contradictions(spec, parsed, known)]
    if problems:
        raise InvalidInput(*sorted(problems, key=lambda finding: finding.line or 0))
    return spec


def _compute_digests(url: str, home: Path) -> dict[str, str]:
    from resolver.spec.links import Link
    from resolver.spec.paths import compute_digest

    link = Link.parse(url)
    return {link.url: compute_digest(link, home)} if link.is_local else {}


def _assemble(parsed: dict[str, list[Any]], file: str | None, lines: dict[str, int]) -> Spec:
    def one(key: str, default: object = None) -> Any:
        return parsed[key][0] if parsed[key] else default

    def each(key: str) -> tuple[Any, ...]:
        by_text = {str(item): item for item in parsed[key] if item}
        return tuple(by_text[text] for text in sorted(by_text))

    torch, variant = one("torch", (SpecifierSet(), None))
    return Spec(
        gpus=each("gpu"),
        torch=torch,
        prefer=one("prefer", "pip"),
        driver=one("driver"),
        python=one("python"),
        platform=one("platform"),
        glibc=one("glibc"),
        cuda=one("cuda") or Cuda.of_variant(variant or ""),
        rocm=one("rocm") or Rocm.of_variant(variant or ""),
        packages=each("packages"),
        pip=each("pip"),
        constraints=each("constraints"),
        overrides=each("overrides"),
        compile=each("compile"),
        indexes=each("indexes"),
        find_links=each("find-links"),
        channels=tuple(dict.fromkeys(parsed["channels"])),
        system=each("system"),
        wheels=one("wheels", "auto"),
        exclude_newer=one("exclude-newer"),
        allow=each("allow"),
        name=one("name"),
        output=one("output"),
        file=file,
        lines=lines,
    )


def _find_contradictions(spec: Spec, parsed: dict[str, list[Any]], known: Knowledge) -> Iterator[tuple[str, Finding]]:
    """Yield values that are valid alone and not together, each with the key to blame."""

    def clash(key: str, message: str, hint: str) -> tuple[str, Finding]:
        return key, error("contradiction", message, hint)

    split = "Split them into a spec each."
    accelerators = {gpu.accelerator for gpu in spec.gpus}
    variant = parsed["torch"][0][1] if parsed["torch"] else None
    if None in parsed["gpu"] and spec.gpus:
        yield clash("gpu", "`auto` cannot stand in a list of GPUs", "Name this machine's GPU instead.")
    if len(accelerators) > 1:
        yield clash("gpu", f"no one build serves {join_words(spec.gpus)}", split)
    elif spec.platform:
        for gpu in spec.gpus:
            if gpu.platform not in (None, spec.platform):
                yield clash(
                    "platform",
                    f"{gpu.name} exists only on {gpu.platform}, not {spec.platform}",
                    f"Use `platform: {gpu.platform}`.",
                )
        if spec.platform is Platform.MACOS and accelerators == {Accelerator.CUDA}:
            yield clash("platform", "macOS has no CUDA builds", "Use `gpu: mps` for Apple's GPU, or remove `platform`.")
    elif len({gpu.platform or Platform.LINUX for gpu in spec.gpus}) > 1:
        each = join_words(f"{gpu.name} is {gpu.platform or Platform.LINUX}" for gpu in spec.gpus)
        yield clash(
            "gpu",
            f"the GPUs mix platforms: {each}",
            f"{split} If all are in Arm machines, set `platform: linux-aarch64`.",
        )
    if variant == "cpu" and parsed["gpu"] and accelerators != {Accelerator.CPU}:
        yield clash(
            "torch", "`torch` asks for the CPU build, and `gpu` for a GPU", "Remove `+cpu`, or write `gpu: cpu`."
        )
    if variant == "xpu" and parsed["gpu"] and accelerators != {Accelerator.XPU}:
        yield clash("torch", "`torch` asks for the XPU build, and `gpu` for another device", "Write `gpu: xpu`.")
    for own, toolkit, maker in (("cuda", spec.cuda, "NVIDIA"), ("rocm", spec.rocm, "AMD")):
        if toolkit is None:
            continue
        key, kind = own if parsed[own] else "torch", get_accelerator(toolkit.variant)
        if variant and variant != toolkit.variant:
            yield clash(own, f"`torch` asks for +{variant}, and `{own}` for {toolkit}", "Keep one of them.")
        # `auto` finds NVIDIA's GPUs only.
        if parsed["gpu"] and kind not in (accelerators or ({Accelerator.CUDA} if None in parsed["gpu"] else {kind})):
            yield clash(
                key,
                f"`{key}` asks for a {kind.label} build, and `gpu` for {join_words(spec.gpus) or 'auto'}",
                f"Name an {maker} GPU, or ask for no {kind.label} version.",
            )
    if spec.prefer == "pip" and spec.wheels == "none":
        yield clash("wheels", "`wheels: none` leaves pip no torch to install", "Use `wheels: auto`.")
    for key, requirements in (("packages", spec.packages), ("pip", spec.pip)):
        for name in (requirement.name for requirement in requirements):
            if name == "pytorch" and (key == "pip" or spec.prefer == "pip"):
                hint = "Write `torch`." if key == "pip" else "Remove it: every lock has torch."
                yield clash(key, "`pytorch` is conda's name; on PyPI it is not PyTorch", hint)
            elif spec.prefer == "conda" and name in known.matrix.conda.facts["selectors"]:
                yield clash(key, f"`{name}` chooses a flavour of torch, as `gpu` and `cuda` do", "Remove it.")
            elif key == "pip" and spec.wheels == "none" and name in ("torch", *known.matrix.companions.names):
                message = f"{name} under `pip` asks for torch's wheels, and `wheels: none` for conda's build"
                yield clash(key, message, "Keep one of them.")
    bound = [(key, each.pattern) for key in ("indexes", "find-links") for each in dict.fromkeys(parsed[key])]
    for number, (key, pattern) in enumerate(bound):
        if pattern in (earlier for _, earlier in bound[:number]):
            yield clash(key, f"`{pattern}` is bound to two addresses", "Keep one of them.")
    if spec.only_from_pip("torch"):
        key = next((key for key, pattern in bound if fnmatchcase("torch", pattern)), "compile")
        hint = "ENVRESOLVE_TORCH_INDEX_URL names a mirror of PyTorch's index."
        yield clash(key, f"`{key}` covers torch, whose build must be one that the matrix knows", hint)
    if spec.file and spec.output and spec.output.lower() == Path(spec.file).name.lower():
        yield clash("output", "`output` names the spec itself", "Write a file name such as `train.txt`.")
