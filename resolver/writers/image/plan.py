"""An image's stages, from a lock and the user's options."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from resolver.findings import BadValue, Finding, InvalidInput, Refusal, error, join_words, note, select_errors
from resolver.lock import Lock
from resolver.matrix.images import Image, Reference, load_image_data
from resolver.matrix.loading import Knowledge
from resolver.spec.values import parse_debian_package
from resolver.target import Platform
from resolver.writers.image import base, stages, toolkit
from resolver.writers.image.instructions import Run, Stage
from resolver.writers.image.options import ImageOptions
from resolver.writers.image.stages import Compiling

if TYPE_CHECKING:
    from resolver.matrix.schema.images import AcceleratorRow

_PLATFORMS = {Platform.LINUX: "linux/amd64", Platform.LINUX_ARM: "linux/arm64"}

#: Is given an image and the platform, and returns the image to use.
Pinner = Callable[[Reference, str], Reference]


@dataclass(frozen=True)
class ImagePlan:
    lock: Lock
    options: ImageOptions
    platform: str
    #: The images that lend a program, by its name.
    tools: Mapping[str, Reference]
    devel: Stage | None
    final: Stage
    #: What its kind of GPU needs, from images.yaml.
    accelerator: AcceleratorRow | None
    is_jetson: bool
    findings: tuple[Finding, ...]

    @property
    def needs_sources(self) -> bool:
        """Whether the build must see the spec's folder."""
        return bool(self.options.copy) or any(pin.is_relative for pin in self.lock.packages)

    @property
    def labels(self) -> dict[str, str]:
        lock, image = self.lock, self.final.image
        name = lock.spec.get("name") or lock.project or "torch"
        labels = {
            "title": f"{name}-{lock.target_name}" if lock.target_name else str(name),
            "description": f"torch {lock.torch} for {join_words(lock.target.gpus)}; {lock.target.describe()}",
            "version": lock.digest,
            "base.name": str(image).partition("@")[0],
            "base.digest": image.digest,
        }
        return {f"org.opencontainers.image.{key}": value for key, value in labels.items() if value}


def plan_image(lock: Lock, known: Knowledge, options: ImageOptions, pin: Pinner) -> ImagePlan:
    platform, hardware = _PLATFORMS.get(lock.target.platform), known.matrix.hardware
    if platform is None:
        message = f"images are for Linux, and the lock is for {lock.target.platform}"
        raise Refusal(error("not-linux", message, "Use a target with `platform: linux-64` or linux-aarch64."))
    system = _list_system_packages(lock, known)
    marked = toolkit.mark_toolkit_needs(lock, options.devel is not None)
    image, devel_image = _choose_images(marked, options)
    findings = (*base.judge_base(image, lock, hardware), *_warn_of_sources(lock, options))
    if select_errors(findings):
        raise Refusal(*findings)

    devel = None
    if devel_image:
        early = stages.build_environment(marked, devel_image, system, Compiling.FOR_THE_NEXT_STAGE, options.mirrors)
        comment = f"Only for compiling {join_words(toolkit.list_compiled(marked))}."
        devel = Stage(pin(devel_image.reference, platform), options.devel is not None, tuple(early), comment)
    compiling = Compiling.DONE_BEFORE if devel else Compiling.IN_PLACE
    last = (
        *stages.build_environment(marked, image, system, compiling, options.mirrors),
        *stages.finish_stage(lock, image, hardware),
    )
    final = Stage(pin(image.reference, platform), options.base is not None, last)
    used = {
        name for each in (*(devel.instructions if devel else ()), *last) if isinstance(each, Run) for name in each.tools
    }
    tools = {
        name: pin(base.get_stock_image(row["image"], options.registry).reference, platform)
        for name, row in load_image_data()["tools"].items()
        if name in used
    }
    accelerator = load_image_data()["accelerators"].get(lock.target.accelerator)
    is_jetson = any(generation.jetson for generation in hardware.get_generations(lock.target).values())
    return ImagePlan(lock, options, platform, tools, devel, final, accelerator, is_jetson, findings)


def _choose_images(lock: Lock, named: ImageOptions) -> tuple[Image, Image | None]:
    """Return the base, and the image to compile in, if that takes another."""
    offered = toolkit.list_candidates(lock, named.registry) if named.devel is None else [base.parse_image(named.devel)]
    if named.base is None:
        compiled_on = offered[0] if offered and toolkit.list_compiled(lock) else None
        image = base.get_stock_image(base.choose_default_base(lock, compiled_on), named.registry)
    else:
        image = base.parse_image(named.base)
    return image, toolkit.choose(lock, image, offered)


def _warn_of_sources(lock: Lock, options: ImageOptions) -> Iterator[Finding]:
    if editable := [pin.name for pin in lock.packages if pin.is_editable]:
        yield note(
            "not-editable", f"the image holds an ordinary install of {join_words(editable)}, without the sources"
        )
    if over_ssh := [pin.name for pin in lock.packages if pin.url.startswith("git+ssh:")]:
        hint = "Build with `--ssh default --secret id=known_hosts,src=$HOME/.ssh/known_hosts`."
        if options.format == "apptainer":
            hint = "Apptainer hands the build no ssh agent. Name a checkout by its path, or use https."
        yield note("needs-ssh", f"the build fetches {join_words(over_ssh)} over ssh", hint)


def _list_system_packages(lock: Lock, known: Knowledge) -> list[str]:
    """Return the lock's system packages, checked as a spec's are, since a lock can be edited."""
    names = lock.spec.get("system") or []
    try:
        return [parse_debian_package(str(name), known) for name in (names if isinstance(names, list) else [names])]
    except BadValue as cause:
        raise InvalidInput(error("bad-lock", f"the lock is damaged: {cause}", "Run `envresolve lock`.")) from cause
