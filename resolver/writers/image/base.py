"""Choosing the base image, and judging one against a lock."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from resolver.compat.images import judge_image_driver
from resolver.findings import Finding, InvalidInput, Refusal, error, join_words, note, warning
from resolver.lock import Lock
from resolver.lock.glibc import find_needed_glibc
from resolver.matrix.hardware import Hardware
from resolver.matrix.images import Image, Reference, describe_image, load_image_data
from resolver.target import Accelerator
from resolver.versions import Driver, Python


def parse_image(text: str) -> Image:
    reference = Reference.parse(text)
    if reference is None:
        # The text is not shown: people put passwords in it.
        hint = "Write it as `ubuntu:24.04` or `registry.example.org/team/base:1`, without credentials."
        raise InvalidInput(error("bad-image", "that is not the name of an image", hint))
    return describe_image(reference)


def get_stock_image(text: str, registry: str | None) -> Image:
    """Return one of the images in images.yaml, spelt in full, which podman wants, or on the mirror `registry`."""
    image = parse_image(text)
    repository = image.reference.repository
    repository = repository if "/" in repository else f"library/{repository}"
    home = registry.rstrip("/") if registry else image.reference.registry or "docker.io"
    return replace(image, reference=parse_image(f"{home}/{repository}:{image.reference.tag}").reference)


def choose_default_base(lock: Lock, compiled_on: Image | None) -> str:
    """Return the first slim image whose glibc is the target's, or failing that suffices, with the lock's Python if it
    can.
    """
    row = load_image_data()["accelerators"].get(lock.target.accelerator)
    if row and "base" in row:
        return row["base"]
    wanted, demand = lock.target.interpreter, find_needed_glibc(lock)
    floor = compiled_on.glibc if compiled_on else None
    for least in (lock.target.glibc, demand and demand[0]):
        for slim in load_image_data()["slim"]:
            glibc = parse_image(slim["plain"]).glibc
            if glibc and all(glibc >= each for each in (least, floor) if each):
                first = next(
                    (python for python in map(Python.parse, slim["pythons"]) if python.series == wanted.series), None
                )
                if lock.conda or first is None:
                    return slim["plain"]
                is_published = wanted.micro is not None and wanted.micro >= (first.micro or 0)
                return slim["with_python"].format(python=wanted if is_published else wanted.series)
    glibc, name = max(filter(None, (demand, (floor, f"what is compiled on {compiled_on}") if floor else None)))
    message = f"{name} needs glibc {glibc}, which no known slim image has"
    raise Refusal(error("image-glibc", message, "Name an image with `--base`."))


def has_python(image: Image, wanted: Python) -> bool:
    """Return whether the image has this Python. A tag without a patch stands for the newest."""
    found = image.python
    if found is None or image.brings_torch or found.series != wanted.series:
        return False
    return found.micro is None or found.micro >= (wanted.micro or 0)


def judge_base(image: Image, lock: Lock, hardware: Hardware) -> Iterator[Finding]:
    yield from _judge_libc(image, lock)
    if lock.target.accelerator is Accelerator.CUDA:
        yield from _judge_driver(image, lock, hardware)
    if lock.build.get("takes_system_cuda") and image.cuda is None and image.glibc is not None:
        message = f"torch {lock.torch} brings none of CUDA's libraries, and {image} is not known to have them"
        hint = f"Name an image with CUDA {lock.build['cuda']} and cuDNN as `--base`; for a Jetson, its JetPack's."
        yield warning("system-cuda", message, hint)
    if image.brings_torch:
        message = f"{image} has a torch of its own, which stays in the image unused beside the locked one"
        yield warning("image-torch", message, "A base without torch gives a far smaller image.")
    if image.packages == "rpm" and lock.spec.get("system"):
        yield warning("image-system", f"{image} is not like Debian, so it may know `system`'s packages by other names")
    row = load_image_data()["accelerators"].get(lock.target.accelerator)
    if row and "ppa" in row and image.system != "ubuntu":
        message = f"{image} is not known to be Ubuntu, so it must bring {join_words(row['packages'])} itself"
        yield warning("image-system", message)
    elif row and "caveat" in row:
        yield note("image-system", row["caveat"])


def _judge_libc(image: Image, lock: Lock) -> Iterator[Finding]:
    hint, demand, locked_for = "Leave `--base` out, or name a newer image.", find_needed_glibc(lock), lock.target.glibc
    if image.musl:
        yield error("image-glibc", f"{image} has musl, and torch needs glibc", "Take a Debian or Ubuntu image.")
    elif image.glibc is None:
        needs = f"glibc {locked_for} or later"
        if image.packages is None:
            needs += " and apt-get"
        unchecked = "; a driver that it may demand is not checked" if image.system is None else ""
        yield warning("unknown-image", f"the name {image} does not tell its system, which must have {needs}{unchecked}")
    elif demand and image.glibc < demand[0]:
        yield error("image-glibc", f"{demand[1]} needs glibc {demand[0]}, and {image} has {image.glibc}", hint)
    elif locked_for and image.glibc < locked_for:
        message = (
            f"the lock is for glibc {locked_for}, and {image} has {image.glibc}; no file declares that it needs more"
        )
        yield warning("image-glibc", message, hint)


def _judge_driver(image: Image, lock: Lock, hardware: Hardware) -> Iterator[Finding]:
    target, floor = lock.target, lock.build["min_driver"]
    yield from judge_image_driver(image, target, hardware)
    if image.demands is None or image.demands < hardware.toolkits[0]:
        return
    own = hardware.get_own_driver(image.demands, target.platform)
    demand = f"{image} demands CUDA {image.demands} of the host, which is driver {own.major} or later"
    if dropped := [
        gpu for gpu, generation in hardware.get_generations(target).items() if generation.is_dropped_by(own)
    ]:
        yield error(
            "image-driver", f"{demand}, and no such driver supports {join_words(dropped)}", "Leave `--base` out."
        )
    elif target.driver is None and floor and own.major > Driver.parse(floor).major:
        yield warning("image-driver", f"{demand}; torch alone needs {floor}", "Set `driver` to have it checked.")
