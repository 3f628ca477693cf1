"""The shape of neighbours.yaml."""

from __future__ import annotations

from typing import NotRequired

from resolver.matrix.schema.extensions import AcceleratorName, GpuFloorRow
from resolver.matrix.schema.rows import Format, Major, Need, Number, PackageName, Range, Ranges, Regex, Row, Sourced
from resolver.matrix.schema.validation import PlatformName


class NeedRow(Sourced):
    version: NotRequired[Range]
    requires: Need
    #: What happens without it, as a clause.
    why: str
    #: Whether the needed package must be installed. Otherwise the range holds only where it is.
    adds: NotRequired[bool]
    #: Whether only a part of the package needs it.
    optional: NotRequired[bool]
    #: The releases of torch beside which it has this need.
    torch: NotRequired[Ranges]


class TwinRow(Sourced):
    """Another package that must have the very same version, where it is installed."""

    version: NotRequired[Range]
    package: PackageName
    why: str


class BringsRow(Sourced):
    """A dependency that the rules judge, for the commands that read no metadata."""

    version: NotRequired[Range]
    #: Any of these extras brings it. Without the key, the package always does.
    extras: NotRequired[list[str]]
    requires: Need
    same_version: NotRequired[bool]


class ToolkitRow(Sourced):
    """The CUDA and cuDNN of a framework that shares a process with torch."""

    version: Range
    cuda: Major
    cudnn: Range
    #: Whether it can also run on the CPU, or on the system's libraries.
    optional: NotRequired[bool]


class PlaceholderRow(Sourced):
    version: Range
    hint: str


class CpuOnlyRow(Sourced):
    #: A pattern for the packages, and one for its own extras, that give it a GPU.
    plugins: Regex
    extras: Regex
    #: The extra for each CUDA major.
    by_cuda: dict[Major, str]


class NeighbourRow(Row, total=False):
    needs: list[NeedRow]
    twins: list[TwinRow]
    brings: list[BringsRow]
    floors: list[GpuFloorRow]
    toolkits: list[ToolkitRow]
    placeholder: PlaceholderRow
    cpu_only: CpuOnlyRow
    #: The extra under which it keeps its floor on torch.
    torch_extra: str
    #: Whether it works in part without its compiled library.
    optional_binary: bool
    #: It takes NVIDIA's libraries from whatever is installed. This says how to make it find one that torch does not
    #: load, and is empty where it finds them itself.
    borrows: str
    #: The releases that take the nearest of their libraries for torch's CUDA major, and not only the exact one.
    nearest_cuda: Range


class FolderRow(Sourced):
    folder: str
    packages: list[PackageName]
    #: The package that serves whoever asks for `replaces`, and so can be locked in its place.
    keep: NotRequired[PackageName]
    replaces: NotRequired[PackageName]
    #: Whether the packages work together where all have one version.
    same_version_works: NotRequired[bool]


class SystemRow(Sourced):
    title: str
    packages: list[PackageName]
    sonames: NotRequired[Regex]
    apt: list[str]
    rpm: NotRequired[list[str]]
    #: A pattern for the images that lack it, and one for the system packages that bring it.
    lacked_by: Regex
    given_by: Regex
    #: Whether it is needed only on a GPU.
    gpu: NotRequired[bool]
    way_out: NotRequired[str]


class DroppedRow(Sourced):
    library: PackageName
    torch: Range


class NvidiaRow(Sourced):
    #: The package that holds each library, less its `-cu12`.
    libraries: dict[str, PackageName]
    #: The first CUDA major that has such packages.
    wheels_since: Major
    #: The libraries whose soname ends in the CUDA major, and the major of other sonames that only one has.
    has_cuda_major: list[str]
    cuda_majors: dict[str, Major]
    #: How to make a package find a library that torch does not load.
    loading: str
    #: The libraries by which a wheel's CUDA major is told.
    show_cuda: list[str]
    #: The libraries that are written to the same files for every CUDA major.
    clashing: list[PackageName]
    dropped: list[DroppedRow]


class TritonRow(Sourced):
    accelerator: AcceleratorName
    torch: Range
    package: PackageName


class PtxRow(Sourced):
    #: The first CUDA release of each version of the instruction set.
    cuda: dict[Number, Number]


class StackRow(Sourced):
    glibc: Range


class CommonRow(Row):
    """A package that the matrix page lists, and the builds for which the tables know what it needs of torch."""

    name: PackageName
    torch: NotRequired[Range]
    platforms: NotRequired[list[PlatformName]]
    accelerators: NotRequired[list[AcceleratorName]]
    remark: NotRequired[str]


class NeighboursFile(Row):
    format: Format
    sources: dict[str, str]
    nvidia: NvidiaRow
    ptx: PtxRow
    executable_stack: StackRow
    tritons: list[TritonRow]
    folders: list[FolderRow]
    system: dict[str, SystemRow]
    common: list[CommonRow]
    packages: dict[PackageName, NeighbourRow]


SHAPE = NeighboursFile
