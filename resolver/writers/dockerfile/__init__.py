"""A Dockerfile from a lock. It needs a build context only for local paths."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from resolver.findings import BadValue, Finding, InvalidInput, Refusal, error, join_words, note, select_errors
from resolver.lock import Lock
from resolver.matrix.images import Image, Reference, load_image_data
from resolver.matrix.loading import Knowledge
from resolver.spec.values import parse_debian_package
from resolver.target import Platform
from resolver.writers.dockerfile import base, stages, steps, toolkit
from resolver.writers.dockerfile.packages import DEVEL
from resolver.writers.dockerfile.stages import Compiling
from resolver.writers.header import render_header

_PLATFORMS = {Platform.LINUX: "linux/amd64", Platform.LINUX_ARM: "linux/arm64"}


@dataclass(frozen=True)
class Images:
    """The images that the user named."""

    base: str | None = None
    devel: str | None = None
    #: A mirror of those that are not named.
    registry: str | None = None


@dataclass(frozen=True)
class Dockerfile:
    text: str
    base: str
    #: Whether the build must be given the spec's folder, for the lock's local paths.
    needs_context: bool
    #: The command that verifies the image, which stands as IMAGE.
    verify: str
    findings: tuple[Finding, ...]


def render_dockerfile(
    lock: Lock, known: Knowledge, named: Images, pin: Callable[[Reference, str], Reference] | None = None
) -> Dockerfile:
    """Return the lock's Dockerfile. `pin` is given each image and the platform, and returns the image to use."""
    platform = _PLATFORMS.get(lock.target.platform)
    if platform is None:
        message = f"images are for Linux, and the lock is for {lock.target.platform}"
        raise Refusal(error("not-linux", message, "Use a target with `platform: linux-64` or linux-aarch64."))
    system = _list_system_packages(lock, known)
    lock = toolkit.mark_toolkit_needs(lock, named.devel is not None)
    image, devel = _choose_images(lock, named)
    findings = (*base.judge_base(image, lock, known.matrix.hardware), *_warn_of_sources(lock))
    if select_errors(findings):
        raise Refusal(*findings)

    def start(source: Image) -> str:
        return f"FROM --platform={platform} {pin(source.reference, platform) if pin else source}"

    def stage(source: Image, is_named: bool, compiling: Compiling) -> list[str]:
        as_root = ["USER root\nENTRYPOINT []"] if is_named else []
        return [*as_root, *stages.build_environment(lock, source, system, compiling)]

    early = stage(devel, named.devel is not None, Compiling.FOR_THE_NEXT_STAGE) if devel else []
    last = stage(image, named.base is not None, Compiling.DONE_BEFORE if devel else Compiling.IN_PLACE)
    parts = [
        f"{start(base.get_stock_image(row['image'], named.registry))} AS {name}"
        for name, row in load_image_data()["tools"].items()
        if any(steps.mount_tool(name) in each for each in (*early, *last))
    ]
    if devel:
        parts += [f"# Only for compiling {join_words(toolkit.list_compiled(lock))}.\n{start(devel)} AS {DEVEL}", *early]
    first = start(image)
    parts += [first, *last, *stages.finish_stage(lock, image, known.matrix.hardware)]

    verify = _format_run_command(lock, known)
    needs_context = any(pin.is_relative for pin in lock.packages)
    build = format_build_command("<this file>", "<the spec's folder>" if needs_context else None)
    opening = "\n".join([*render_header(lock), f"# Build with: {build}", f"# Verify with: {verify}"])
    return Dockerfile("\n\n".join([opening, *parts]) + "\n", first.rpartition(" ")[2], needs_context, verify, findings)


def format_build_command(file: str, context: str | None) -> str:
    """Return the `docker build` line. Both arguments are quoted already."""
    return f"docker build -t IMAGE -f {file} {context}" if context else f"docker build -t IMAGE - < {file}"


def _format_run_command(lock: Lock, known: Knowledge) -> str:
    row = load_image_data()["accelerators"].get(lock.target.accelerator)
    if row is None:
        return "docker run --rm IMAGE"
    is_jetson = any(generation.jetson for generation in known.matrix.hardware.get_generations(lock.target).values())
    return f"docker run --rm {row['jetson_run'] if is_jetson else row['run']} IMAGE"


def _choose_images(lock: Lock, named: Images) -> tuple[Image, Image | None]:
    """Return the base, and the image to compile in, if that takes another."""
    offered = toolkit.list_candidates(lock, named.registry) if named.devel is None else [base.parse_image(named.devel)]
    if named.base is None:
        compiled_on = offered[0] if offered and toolkit.list_compiled(lock) else None
        image = base.get_stock_image(base.choose_default_base(lock, compiled_on), named.registry)
    else:
        image = base.parse_image(named.base)
    return image, toolkit.choose(lock, image, offered)


def _warn_of_sources(lock: Lock) -> Iterator[Finding]:
    if editable := [pin.name for pin in lock.packages if pin.source and pin.source.editable]:
        yield note(
            "not-editable", f"the image holds an ordinary install of {join_words(editable)}, without the sources"
        )
    if over_ssh := [pin.name for pin in lock.packages if pin.url.startswith("git+ssh:")]:
        hint = "Build with `--ssh default --secret id=known_hosts,src=$HOME/.ssh/known_hosts`."
        yield note("needs-ssh", f"the build fetches {join_words(over_ssh)} over ssh", hint)


def _list_system_packages(lock: Lock, known: Knowledge) -> list[str]:
    """Return the lock's system packages, checked as a spec's are, since a lock can be edited."""
    names = lock.spec.get("system") or []
    try:
        return [parse_debian_package(str(name), known) for name in (names if isinstance(names, list) else [names])]
    except BadValue as cause:
        raise InvalidInput(error("bad-lock", f"the lock is damaged: {cause}", "Run `envresolve lock`.")) from cause
