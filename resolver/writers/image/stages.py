"""The order of a stage's instructions: what changes least comes first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from resolver.lock import Lock
from resolver.lock.steps import split_into_steps
from resolver.matrix.hardware import Hardware
from resolver.matrix.images import Image, load_image_data
from resolver.writers.image import packages, steps
from resolver.writers.image.instructions import PREFIX, Instruction, Variables
from resolver.writers.image.layers import select_torch_layer


class Compiling(Enum):
    """What a stage does with the packages that need a GPU toolkit."""

    IN_PLACE = auto()
    FOR_THE_NEXT_STAGE = auto()
    DONE_BEFORE = auto()


def build_environment(
    lock: Lock, image: Image, system: Sequence[str], compiling: Compiling, mirrors: Mapping[str, str]
) -> Iterator[Instruction]:
    yield steps.install_compilers(image)
    row = load_image_data()["accelerators"].get(lock.target.accelerator)
    if row and "ppa" in row and image.system == "ubuntu":
        driver = steps.install_system_packages(image, row["packages"], row["ppa"])
        yield replace(driver, comment="The GPU's user-mode driver.")
    if not lock.conda:
        yield steps.make_venv(image, lock.target.interpreter)
    # Images that bring torch hold pip to their own versions with a constraints file.
    unconstrained = {"PIP_CONSTRAINT": ""} if image.brings_torch else {}
    place = {"CONDA_PREFIX" if lock.conda else "VIRTUAL_ENV": PREFIX, "PATH": f"{PREFIX}/bin:$PATH"}
    yield Variables({**place, "LANG": "C.UTF-8", "PIP_DISABLE_PIP_VERSION_CHECK": "1", **unconstrained})

    first_conda, first_wheels = select_torch_layer(lock)
    first = []
    if first_conda:
        first.append(packages.install_conda(lock, first_conda, "torch-conda", "create", mirrors))
    if first_wheels:
        first.append(packages.install(lock, [pin for pin in lock.packages if pin.name in first_wheels], "torch"))
    comment = "torch and its libraries, apart from the other packages so that a change to those leaves them cached."
    yield from (replace(first[0], comment=comment), *first[1:])

    if names := list(
        dict.fromkeys([*system, *steps.list_git_packages(image, lock), *steps.list_system_libraries(image, lock)])
    ):
        yield steps.install_system_packages(image, names)
    if rest := {pin.name for pin in lock.conda} - first_conda:
        yield packages.install_conda(lock, rest, "conda", "install", mirrors)
    for step in split_into_steps(lock):
        if step.nvcc and compiling is Compiling.DONE_BEFORE:
            yield packages.install_built(step)
        elif pins := [pin for pin in step.pins if pin.name not in first_wheels]:
            if step.nvcc and image.nvcc and row and "toolkit_env" in row:
                yield Variables(row["toolkit_env"])
            keep_wheels = step.nvcc and compiling is Compiling.FOR_THE_NEXT_STAGE
            yield packages.install(lock, pins, step.name or "requirements", keep_wheels)


def finish_stage(lock: Lock, image: Image, hardware: Hardware) -> Iterator[Instruction]:
    if lock.conda:
        yield steps.add_activation()
    if variables := steps.set_runtime_variables(image, lock, hardware):
        yield variables
    yield steps.add_probe(lock)
    if lock.env:
        yield Variables(lock.env, are_literal=True, comment="The spec's `env`.")
