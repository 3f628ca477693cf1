"""`init`: a commented spec, from this host or from an existing file."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from resolver.findings import BadValue, Finding, Refusal, warning
from resolver.machine import host
from resolver.matrix.loading import Knowledge
from resolver.project.host_defaults import identify_gpu
from resolver.readers.declared import hide_secrets
from resolver.spec.keys import KEYS
from resolver.spec.normal_form import list_texts
from resolver.spec.torch_value import is_link
from resolver.target import Accelerator

#: Shown in a comment where the spec leaves the key out.
_EXAMPLES = {"driver": "535", "python": "3.12", "packages": '[torchvision, "transformers>=4.45"]'}
_ORDER = ("name", "torch", "gpu", "driver", "cuda", "rocm", "prefer", "python", "platform")


@dataclass
class Draft:
    known: Knowledge
    origin: str = "this machine"
    values: dict[str, list[str]] = field(default_factory=lambda: {"torch": ["latest"], "prefer": ["pip"]})
    #: Each with its reason.
    left_out: list[tuple[str, str]] = field(default_factory=list)

    @property
    def has_torch_wheel(self) -> bool:
        return is_link(self.values["torch"][0])

    def add(self, key: str, text: str, typed: str = "") -> None:
        """Add a value if a spec takes it, and else list it as left out.

        So the draft is valid whatever the source held.
        """
        try:
            KEYS[key].parse(text, self.known)
        except BadValue as fault:
            self.leave_out(typed or text, str(fault))
        else:
            self.values[key] = list(dict.fromkeys([*self.values.get(key, ()), text])) if KEYS[key].many else [text]

    def leave_out(self, what: str, why: str) -> None:
        entry = hide_secrets(what), hide_secrets(why)
        if entry not in self.left_out:
            self.left_out.append(entry)

    def add_all(self, normal: Mapping[str, object]) -> None:
        """Add every value of a spec's normal form."""
        for key, texts in list_texts(normal).items():
            for text in texts:
                self.add(key, text)

    def drop_unusable_variant(self) -> None:
        """Leave out a forced variant that is for another kind of GPU, since that spec would not be valid."""
        name = self.values["gpu"][0]
        accelerator = Accelerator.CUDA if name == "auto" else self.known.catalogue.find(name).accelerator
        for key in ("cuda", "rocm"):
            if key in self.values and key != accelerator:
                self.leave_out(f"{key} {self.values.pop(key)[0]}", f"it does not go with `gpu: {name}`")

    def render(self) -> str:
        lines = [f"# A spec for envresolve, from {_to_one_line(self.origin)}. `envresolve lock` on this file locks it."]
        for key in dict.fromkeys((*_ORDER, *KEYS)):
            if key in self.values:
                lines += ["", f"# {KEYS[key].description}", *_render_entry(key, self.values[key])]
            elif key in _EXAMPLES:
                lines += ["", f"# {KEYS[key].description}", f"# {key}: {_EXAMPLES[key]}"]
        if self.left_out:
            lines += [
                "",
                "# Left out:",
                *(f"#   {_to_one_line(what)}: {_to_one_line(why)}" for what, why in self.left_out),
            ]
        return "\n".join(lines) + "\n"


def add_host(draft: Draft) -> list[Finding]:
    """Add this machine's GPUs and driver. With none the spec says `auto`, since the CPU is never chosen unasked."""
    try:
        found = host.detect_gpus()
        names = [identify_gpu(gpu, draft.known).name for gpu in found]
    except Refusal as refusal:
        draft.values["gpu"] = ["auto"]
        cause = refusal.findings[0].message.removeprefix("`gpu: auto` ")
        hint = "Put the GPU that the environment is for in its place, or `cpu`; `--gpu` does that too."
        return [warning("no-gpu", f"the spec says `gpu: auto`, because `init` {cause}", hint)]
    for name in names:
        draft.add("gpu", name)
    if "driver" not in draft.values:
        draft.add("driver", str(min(gpu.driver for gpu in found)))
    return []


def _render_entry(key: str, texts: Sequence[str]) -> list[str]:
    if KEYS[key].pairs:
        return [f"{key}:", *("  " + ": ".join(map(_render_scalar, text.split(" ", 1))) for text in texts)]
    if KEYS[key].many and (key != "gpu" or len(texts) > 1):
        return [f"{key}:", *(f"  - {_render_scalar(text)}" for text in texts)]
    return [f"{key}: {_render_scalar(texts[0])}"]


def _render_scalar(text: str) -> str:
    """Quote the text wherever another YAML reader would take it for something else, such as 3.10 for 3.1."""
    is_plain = re.fullmatch(r"[A-Za-z][\w.=<>!~+/-]*( \w+)*|[0-9]+(\.[0-9]+){2}", text, re.ASCII)
    return (
        text
        if is_plain and text.lower() not in ("null", "true", "false", "yes", "no", "on", "off")
        else json.dumps(text)
    )


def _to_one_line(text: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in text)
