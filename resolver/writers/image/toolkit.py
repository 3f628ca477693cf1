"""The image in which packages that need a GPU toolkit's compiler are built."""

from __future__ import annotations

from dataclasses import replace

from resolver.findings import Refusal, error, join_words
from resolver.lock import Lock
from resolver.lock.glibc import find_needed_glibc
from resolver.matrix.images import Image, load_image_data
from resolver.target import Accelerator
from resolver.versions import Cuda
from resolver.writers.image.base import get_stock_image


def mark_toolkit_needs(lock: Lock, is_named: bool) -> Lock:
    """Return the lock with more builds marked as needing the toolkit.

    With ROCm or a named image, any build beside torch does.
    """
    if not (is_named or lock.target.accelerator is Accelerator.ROCM):
        return lock
    pins = (
        replace(pin, source=pin.source and replace(pin.source, nvcc=pin.source.against_torch)) for pin in lock.packages
    )
    return replace(lock, packages=tuple(pins))


def list_compiled(lock: Lock) -> list[str]:
    return [pin.name for pin in lock.packages if pin.source and pin.source.nvcc]


def list_candidates(lock: Lock, registry: str | None) -> list[Image]:
    """Return the images to compile in, best first, or none if nothing needs a toolkit."""
    variant, demand = lock.build["variant"], find_needed_glibc(lock)
    rows = (row for row in load_image_data()["devel"] if list_compiled(lock) and variant in row["toolkits"])
    images = (get_stock_image(row["image"].format(toolkit=row["toolkits"][variant]), registry) for row in rows)
    return [image for image in images if not (demand and image.glibc and image.glibc < demand[0])]


def choose(lock: Lock, base: Image, offered: list[Image]) -> Image | None:
    """Return the image to compile in, or None if nothing needs a toolkit or the base has one that torch accepts."""
    cuda = Cuda.of_variant(lock.build["variant"])
    if not list_compiled(lock) or (base.nvcc and cuda and base.cuda and base.cuda.major == cuda.major):
        return None
    for image in offered:
        if not (base.glibc and image.glibc and base.glibc < image.glibc):
            return image
    message = (
        f"{join_words(list_compiled(lock))} must be compiled, and no known image has the toolkit of torch {lock.torch} "
        f"with a glibc that suits both the lock and {base}"
    )
    raise Refusal(error("no-toolkit", message, "Name an image that has it with `--devel`."))
