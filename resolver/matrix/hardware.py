"""CUDA's drivers, and the generations of GPUs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from resolver.build import Build
from resolver.ranges import is_within
from resolver.target import Gpu, Platform, Target
from resolver.versions import Capability, Cuda, Driver

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import DriverFloorRow, GenerationRow, MatrixFile, ToolkitRow


_driver = cache(Driver.parse)


@dataclass(frozen=True)
class Generation:
    name: str
    first_cuda: Cuda
    first_driver: Driver | None
    last_cuda_major: int | None
    last_driver: Driver | None
    platform: Platform | None
    jetson: bool
    exact_until: Cuda | None
    formerly: Capability | None

    @cached_property
    def dropping_driver(self) -> Driver | None:
        """The first driver that no longer supports it."""
        # One branch spans ten numbers on Windows: 581.57 is of branch 580.
        return self.last_driver and Driver.parse(str(self.last_driver.major + 10))

    def is_dropped_by(self, driver: Driver) -> bool:
        return self.dropping_driver is not None and driver >= self.dropping_driver


class Hardware:
    def __init__(self, document: MatrixFile) -> None:
        self._toolkits = {Cuda.parse(row["cuda"]): row for row in document["toolkits"]}
        self._floors = document["driver_floors"]
        self._cudnn = document["cudnn"]
        self.generations: dict[Capability, Generation] = {}
        for row in document["generations"]:
            for capability in row["capabilities"]:
                self.generations.setdefault(Capability.parse(capability), _make_generation(row))

    @property
    def toolkits(self) -> list[Cuda]:
        return sorted(self._toolkits)

    def get_generations(self, target: Target) -> dict[Gpu, Generation]:
        """Return the generation of each of the target's NVIDIA GPUs."""
        return {gpu: self.generations[gpu.capability] for gpu in target.gpus if gpu.capability}

    def find_unknown_gpu(self, gpus: Iterable[Gpu]) -> Gpu | None:
        """Return the first NVIDIA GPU whose generation the matrix lacks. No rule can judge such a GPU."""
        return next((gpu for gpu in gpus if gpu.capability and gpu.capability not in self.generations), None)

    def with_cudnn(self, build: Build, version: str, evidence: str) -> Build:
        """Return the build with this cuDNN, and with the GPUs that it supports."""
        support = next((row for row in self._cudnn if is_within(version, row["version"])), None)
        return replace(
            build,
            cudnn=version,
            cudnn_lowest=Capability.parse(support["lowest"]) if support else None,
            cudnn_highest=Capability.parse(support["highest"]) if support and "highest" in support else None,
            facts={**build.facts, "cudnn": evidence},
        )

    def knows(self, cuda: Cuda) -> bool:
        return cuda in self._toolkits

    def knows_family(self, cuda: Cuda) -> bool:
        return self.knows(cuda) or any(is_within(cuda.text, row["cuda"]) for row in self._floors)

    def get_own_driver(self, cuda: Cuda, platform: Platform) -> Driver:
        """Return the oldest driver that supports all of this toolkit.

        It is only a lower bound unless `knows` is true.
        """
        return _read_driver(self._toolkits[self._find_nearest(cuda)], platform)

    def get_driver_floor(self, cuda: Cuda, platform: Platform) -> Driver:
        """Return the oldest driver on which this toolkit's machine code runs.

        It is only a lower bound unless `knows_family` is true.
        """
        cuda = cuda if self.knows_family(cuda) else self._find_nearest(cuda)
        rows = (row for row in self._floors if is_within(cuda.text, row["cuda"]))
        return _read_driver(next(rows, None) or self._toolkits[cuda], platform)

    def list_drivers(self, platform: Platform) -> list[Driver]:
        """Return each toolkit's floor and own driver, oldest first."""
        finders = (self.get_driver_floor, self.get_own_driver)
        return sorted({find(cuda, platform) for cuda in self.toolkits for find in finders})

    def find_driver_showing(self, cuda: Cuda, platform: Platform) -> Driver:
        """Return the oldest driver for which nvidia-smi shows this CUDA version.

        Some drivers show a version that no toolkit had, such as 12.7; the toolkit before it stands in.
        """
        return self.get_own_driver(cuda, platform)

    def _find_nearest(self, cuda: Cuda) -> Cuda:
        if self.knows(cuda):
            return cuda
        return max((known for known in self._toolkits if known < cuda), default=min(self._toolkits))


def _read_driver(row: ToolkitRow | DriverFloorRow, platform: Platform) -> Driver:
    return _driver(row["windows"] if platform is Platform.WINDOWS else row["linux"])


def _make_generation(row: GenerationRow) -> Generation:
    return Generation(
        name=row["name"],
        first_cuda=Cuda.parse(row["first_cuda"]),
        first_driver=Driver.parse(row["first_driver"]) if "first_driver" in row else None,
        last_cuda_major=int(row["last_cuda"]) if "last_cuda" in row else None,
        last_driver=Driver.parse(row["last_driver"]) if "last_driver" in row else None,
        platform=Platform(row["platform"]) if "platform" in row else None,
        jetson=row.get("jetson", False),
        exact_until=Cuda.parse(row["exact_until"]) if "exact_until" in row else None,
        formerly=Capability.parse(row["formerly"]) if "formerly" in row else None,
    )
