"""What a wheel of the torch family says about itself. Its files are parsed as text, never run."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass

from resolver.build import WHEEL_VARIANT
from resolver.index.metadata import Metadata, parse_metadata
from resolver.index.pages import IndexFile
from resolver.index.remote_zip import open_zip, read_member, read_metadata_member
from resolver.net.http import Http
from resolver.net.remote_file import RemoteFile
from resolver.target import GFX
from resolver.versions import Cuda


@dataclass(frozen=True)
class WheelDescription:
    #: None where the wheel does not say.
    variant: str | None
    metadata: Metadata
    #: Empty where the wheel does not say.
    archs: tuple[str, ...]
    #: The cuDNN that torch was compiled against. A pin in the metadata says more.
    compiled_cudnn: str | None
    cxx11_abi: bool | None
    has_mps: bool
    #: The variant that its HIP or XPU runtime suggests. An official label may name the ROCm more closely.
    compiled_for: str | None = None
    bundles_cuda: bool = False


def describe_torch_wheel(http: Http, file: IndexFile) -> WheelDescription:
    with open_zip(RemoteFile(http, file.url, file.size), file.url) as archive:
        return describe_archive(archive, file.filename.partition("-")[0].lower())


def describe_archive(archive: zipfile.ZipFile, project: str) -> WheelDescription:
    # The oldest Windows wheels spell their paths with backslashes.
    names = {name.replace("\\", "/"): name for name in archive.namelist()}

    def text(name: str) -> str:
        return read_member(archive, names[name]).decode("utf-8", "replace") if name in names else ""

    version_py = text(f"{project}/version.py")
    macros = text("torch/include/caffe2/core/macros.h")
    flags = re.search(r"NVCC_FLAGS_EXTRA (.*)", text("torch/include/ATen/cuda/CUDAConfig.h"))
    code = re.findall(r"code=((?:sm|compute)_[0-9]{2,3}[af]?)\b", flags[1] if flags else "")
    cudnn = re.search(r'"CUDNN_VERSION", "([0-9]+(?:\.[0-9]+){0,3})"', macros)
    abi = re.search(r"CXX11_ABI=([01])", macros + text("torch/share/cmake/Torch/TorchConfig.cmake"))
    return WheelDescription(
        variant=_read_variant(version_py, archive),
        metadata=parse_metadata(read_metadata_member(archive)),
        archs=tuple(dict.fromkeys(code)) or _read_gfx_targets(names),
        compiled_cudnn=cudnn[1] if cudnn else None,
        cxx11_abi=abi[1] == "1" if abi else None,
        has_mps="torch/backends/mps/__init__.py" in names,
        compiled_for=_read_other_runtime(version_py),
        bundles_cuda=any(re.search(r"/(lib)?cudart[^/]*\.(so|dll)", name) for name in names),
    )


def _read_other_runtime(version_py: str) -> str | None:
    if hip := re.search(r"""^hip\b.*=\s*['"]([0-9]{1,2}\.[0-9]{1,2})""", version_py, re.MULTILINE):
        return f"rocm{hip[1]}"
    return "xpu" if re.search(r"""^xpu\b.*=\s*['"]""", version_py, re.MULTILINE) else None


def _read_variant(version_py: str, archive: zipfile.ZipFile) -> str | None:
    # torch names its CUDA, which counts for more than its label.
    if named := re.search(r"""^cuda\b.*=\s*['"]([0-9]{1,2}\.[0-9])""", version_py, re.MULTILINE):
        return Cuda.parse(named[1]).variant
    if label := re.search(rf"""__version__\s*=\s*['"][^'"+]+\+({WHEEL_VARIANT})""", version_py):
        denies = Cuda.of_variant(label[1]) and re.search(r"^cuda\b.*=\s*None", version_py, re.MULTILINE)
        return "cpu" if denies else label[1]
    # An unlabelled companion bundles CUDA's runtime.
    if bundled := re.search(r"libcudart\S*\.so\.([0-9]{1,2}\.[0-9])$", "\n".join(archive.namelist()), re.MULTILINE):
        return Cuda.parse(bundled[1]).variant
    if _read_other_runtime(version_py):
        return None
    return "cpu" if re.search(r"^cuda\b.*=\s*None", version_py, re.MULTILINE) else None


def _read_gfx_targets(names: Iterable[str]) -> tuple[str, ...]:
    """Return the targets that torch was built for.

    A ROCm wheel that bundles rocBLAS has kernels for those and no others.
    """
    kernels = (name for name in names if name.startswith("torch/lib/rocblas/library/"))
    found = {gfx for name in kernels for gfx in re.findall(rf"{GFX}(?![0-9a-z])", name)}
    return tuple(sorted(found, key=lambda gfx: (len(gfx), gfx)))
