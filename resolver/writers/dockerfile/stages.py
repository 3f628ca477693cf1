"""The order of a stage's instructions: what changes least comes first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from resolver.lock import Lock
from resolver.lock.steps import steps as install_steps
from resolver.matrix.hardware import Hardware
from resolver.matrix.images import Image, image_data
from resolver.writers.dockerfile import packages, steps
from resolver.writers.dockerfile.layers import torch_layer
from resolver.writers.dockerfile.syntax import env


class Compiling(Enum):
    """What a stage does with the packages that need a GPU toolkit."""

    IN_PLACE = auto()
    FOR_THE_NEXT_STAGE = auto()
    DONE_BEFORE = auto()


def environment(lock: Lock, image: Image, system: Sequence[str], compiling: Compiling) -> Iterator[str]:
    yield steps.compilers(image)
    row = image_data()["accelerators"].get(lock.target.accelerator)
    if row and "ppa" in row and image.system == "ubuntu":
        yield f"# The GPU's user-mode driver.\n{steps.system_packages(image, row['packages'], row['ppa'])}"
    if not lock.conda:
        yield steps.venv(image, lock.target.interpreter)
    # Images that bring torch hold pip to their own versions with a constraints file.
    unconstrained = {"PIP_CONSTRAINT": ""} if image.brings_torch else {}
    place = {"CONDA_PREFIX" if lock.conda else "VIRTUAL_ENV": steps.PREFIX, "PATH": f"{steps.PREFIX}/bin:$PATH"}
    yield env({**place, "LANG": "C.UTF-8", "PIP_DISABLE_PIP_VERSION_CHECK": "1", **unconstrained})

    first_conda, first_wheels = torch_layer(lock)
    first = ["# torch and its libraries, apart from the other packages so that a change to those leaves them cached."]
    if first_conda:
        first.append(packages.install_conda(lock, first_conda, "torch-conda", "create"))
    if first_wheels:
        first.append(packages.install(lock, [pin for pin in lock.packages if pin.name in first_wheels], "torch"))
    yield "\n".join(first)

    if names := list(dict.fromkeys([*system, *steps.git_packages(image, lock)])):
        yield steps.system_packages(image, names)
    if rest := {pin.name for pin in lock.conda} - first_conda:
        yield packages.install_conda(lock, rest, "conda", "install")
    for step in install_steps(lock):
        if step.nvcc and compiling is Compiling.DONE_BEFORE:
            yield packages.install_built(step)
        elif pins := [pin for pin in step.pins if pin.name not in first_wheels]:
            if step.nvcc and image.nvcc and row and "toolkit_env" in row:
                yield env(row["toolkit_env"])
            keep_wheels = step.nvcc and compiling is Compiling.FOR_THE_NEXT_STAGE
            yield packages.install(lock, pins, step.name or "requirements", keep_wheels)


def finish(lock: Lock, image: Image, hardware: Hardware) -> Iterator[str]:
    if lock.conda:
        yield steps.activation()
    if variables := steps.runtime(image, lock, hardware):
        yield variables
    yield steps.user()
    yield steps.probe(lock)
    yield f'USER $APP_UID\nWORKDIR /workspace\nCMD ["{steps.VERIFY}"]'
