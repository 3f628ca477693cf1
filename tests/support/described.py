"""Loopback wheels of the torch family that describe themselves as the real ones do."""

from loopback import LINUX


def add_described(index, version, archs="", *requires, on_pypi=False, says=None, cudnn=None, tag=LINUX, **facts):
    """`archs` is such as `sm_90 compute_120` or `gfx942`. `says` is the variant in version.py, if not the label's."""
    release, _, variant = version.partition("+")
    own = says or variant
    cuda = f"{own[2:-1]}.{own[-1]}" if own.startswith("cu") else None
    flags = ";".join(f"-gencode;arch=compute_{arch.split('_')[1]},code={arch}" for arch in archs.split() if "_" in arch)
    members = {
        "torch/version.py": f"__version__ = '{release}+{own}'\ncuda: Optional[str] = {cuda!r}\nraise SystemExit\n",
        "torch/include/ATen/cuda/CUDAConfig.h": f'#define NVCC_FLAGS_EXTRA "{flags}"\n',
        "torch/include/caffe2/core/macros.h": f'{{"CUDNN_VERSION", "{cudnn or ""}"}}',
        **{f"torch/lib/rocblas/library/TensileLibrary_lazy_{arch}.dat": "" for arch in archs.split() if "gfx" in arch},
    }
    upload = index.add_torch(release if on_pypi else version, *requires, tag=tag, wheel={"members": members}, **facts)
    if not on_pypi:
        index.pages.setdefault("/whl/torch/", []).append(upload)
    return upload


def add_companion(index, name, version, *requires, on_pypi=False, **facts):
    members = {f"{name}/version.py": f"__version__ = '{version}'\n"}
    listed = version.partition("+")[0] if on_pypi else version
    return index.add_torch(listed, *requires, name=name, wheel={"members": members}, **facts)
