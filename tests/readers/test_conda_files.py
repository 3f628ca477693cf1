"""`check` on conda's files."""

import pytest
from checking import table
from packaging.version import Version
from rattler import BuildString, MatchSpec, PackageRecord

from resolver.findings import Place
from resolver.ranges import allows
from resolver.readers import matchspec

CUDA = "pytorch=2.1.0=py3.10_cuda12.1_cudnn8.9.2_0"
HOME = "https://example.org/pytorch/linux-64"


def env(channels, *lines, pip=()):
    """The first dependency is on line 3."""
    rows = [*(f"  - {line}" for line in lines), *["  - pip:"] * bool(pip), *(f"    - {line}" for line in pip)]
    return "\n".join([f"channels: [{channels}]", "dependencies:", *rows, "  - mkl<2024.1", "  - numpy<2"])


test_pytorch_channel = table(
    "environment.yml",
    (env("pytorch, nvidia", "pytorch >= 2.0", "pytorch-cuda=12.1.0"), "", ""),
    (env("pytorch", "pytorch==1.12.1", "cudatoolkit==11.6.*", "cudatoolkit-dev=11.7", "cuda"), "--gpu A100", ""),
    (env("pytorch", "pytorch=2.1", "pytorch-cuda=11.8", "libcufft=10.9", "cuda-cccl=12.3"), "", ""),
    (env("pytorch", "pytorch>=2.1", "cudatoolkit=11.3"), "", "error:cpu-build@4"),
    (env("pytorch", "pytorch>=1.13", "pytorch-cuda=11.7"), "", ""),
    (env("pytorch", "pytorch", "cudatoolkit=11.3"), "--gpu A100", "warning:cpu-build@3"),
    (env("pytorch", "pytorch", "cudatoolkit=10.0"), "", ""),
    (env("pytorch", "pytorch=2.0.1", "cudatoolkit=11.8"), "", "warning:cpu-build@4"),
    (env("pytorch", "pytorch=2.3.1"), "--gpu A100", "warning:cpu-build@3"),
    (env("pytorch", "pytorch=2.3.1", "cpuonly"), "", ""),
    (env("pytorch", "pytorch=2.3.1", "cpuonly"), "--gpu A100", "error:cpu-build@3"),
    (env("pytorch", "pytorch=2.3.1", "pytorch-mutex=1.0=cpu"), "--gpu A100", "error:cpu-build@3"),
    (env("pytorch", "pytorch=2.5.1", "pytorch-cuda=12.4"), "--gpu 'RTX 5090'", "error:gpu-arch@3"),
    (env("pytorch", "pytorch=2.5.1", "pytorch-cuda=12.4"), "--gpu T4 --driver 470", "error:driver@3"),
    (env("pytorch", "pytorch=2.5.1", "pytorch-cuda=12.4"), "--platform osx-arm64", "error:cpu-build@4"),
    (env("pytorch", "pytorch=2.5.1"), "--gpu mps", ""),
    (env("pytorch", "pytorch=2.0.1", "pytorch-cuda=11.8", "python=3.12"), "", "error:python@3"),
    (env("pytorch", "pytorch=2.0.1", "pytorch-cuda=11.8", "python=3.10"), "--python 3.12", ""),
    (env("pytorch", "pytorch=2.3.1", "pytorch-cuda=12.1", "torchvision=0.17"), "", "error:companion-mismatch@5"),
    (env("pytorch", "pytorch=2.3", "pytorch-cuda=12.1", "torchvision=0.18.0", "torchaudio"), "", ""),
    (env("pytorch", CUDA, "torchvision=0.16.0=py310_cu118"), "", "error:companion-mismatch@4"),
    (env("pytorch", CUDA, "pytorch3d=0.7.5=py310_cu121_pyt210"), "", ""),
    (env("pytorch", CUDA, "pytorch3d=0.7.5=py310_cu118_pyt201"), "", "error:extension-abi@4"),
    (env("pytorch", CUDA, "torchvision=0.16.0=py310_cpu"), "", "error:companion-mismatch@4"),
    (env("pytorch", "pytorch=2.3.1", "pytorch-cuda=12.1", "cpuonly"), "", "warning:cpu-build@3"),
    (env("pytorch, conda-forge", "pytorch=2.1.0", "pytorch-cuda=12.1", "python=3.12"), "", "error:python@3"),
    (env("defaults", "pytorch=1.10.2=cpu_py39hfa7516b_0"), "--gpu T4", "error:cpu-build@3"),
    (env("pytorch", CUDA, "pytorch-cuda=11.8"), "", "error:no-such-build@4"),
    (env("pytorch", "pytorch=2.1.0=py3.10_cuda11.3_cudnn8_0"), "", "error:no-such-build@3"),
    (env("pytorch", "pytorch=2.6", "pytorch-cuda=12.4"), "", "error:no-such-build@3"),
    (env("pytorch, conda-forge", "pytorch=2.6"), "", "warning:no-such-build@3"),
    (
        env("pytorch", "pytorch=2.3.1", "pytorch-cuda=12.4  # [win]", "pytorch-cuda=12.1  # [linux]"),
        "--platform linux-64",
        "",
    ),
)

test_channel_order = table(
    "environment.yml",
    (env("defaults, pytorch", "pytorch=2.3.1", "pytorch-cuda=12.1"), "", "warning:channel-order@3"),
    (env("conda-forge, pytorch", "pytorch::pytorch=2.3.1", "pytorch-cuda=12.1"), "--gpu A100", ""),
    (env("conda-forge, pytorch", CUDA), "--gpu A100", ""),
    (
        env("nvidia, 'https://example.org/cloud/pytorch/'", "pytorch=2.3.1", "pytorch-cuda=12.4"),
        "",
        "error:cpu-build@4",
    ),
    (env("pytorch-nightly, pytorch", "pytorch=2.6", "pytorch-cuda=12.6", "torchvision=0.20"), "", ""),
    (env("defaults", "pytorch=2.3.1", "torchvision=0.15.2"), "", "warning:companion-mismatch@4"),
)

test_conda_forge = table(
    "environment.yml",
    (env("conda-forge", "pytorch-gpu=2.5.1", "cuda-version=12.4"), "--gpu A100", ""),
    (env("conda-forge", "pytorch>=2.7=cuda12*", "torchvision>=0.22=cuda12*"), "", ""),
    (env("conda-forge", "pytorch=2.1.2", "torchvision=0.16.1"), "", ""),
    (env("conda-forge", "pytorch=2.8.0=cpu*"), "--gpu A100", "error:cpu-build@3"),
    (env("conda-forge", "pytorch-cpu"), "--gpu A100", "error:cpu-build@3"),
    (env("conda-forge", "pytorch=2.10.0=cuda130*"), "--gpu A100 --driver 535", "error:driver@3"),
    (env("conda-forge", "pytorch=2.8.0", "cudatoolkit=11.8"), "--gpu A100", "error:cpu-build@4"),
    (env("conda-forge", "pytorch=2.16"), "--strict", ""),
)

test_pip_blocks = table(
    "environment.yml",
    (env("conda-forge", "python=3.11", pip=["torch==2.4.1+cu121"]), "", "error:missing-index@5"),
    (env("conda-forge", "python=3.11", pip=["--extra-index-url WHL/cu121", "torch==2.4.1+cu121"]), "--gpu A100", ""),
    (env("conda-forge", "python=3.13", pip=["torch==2.4.1"]), "", "error:python@5"),
    (env("conda-forge", "vs2015_runtime=14", pip=["torch==2.5.1"]), "--gpu A100", "error:cpu-build@5"),
    (env("pytorch", CUDA, pip=["torch==2.1.0", "numpy", "torchvision==0.16.0"]), "", ""),
    (env("pytorch", CUDA, pip=["torch>=2"]), "", ""),
    (env("pytorch", CUDA, pip=["torchvision==0.21.0"]), "", "error:mixed-managers@5"),
    (env("pytorch", CUDA, pip=["xformers"]), "", "warning:mixed-managers@5 warning:placeholder@5"),
    (
        "dependencies:\n- pip:\n  - torch==2.8.0\n- pip:\n  - torchvision==0.21.0",
        "",
        "warning:pip-blocks@2 error:companion-mismatch@5",
    ),
    ("dependencies:\n  - python\n - pytorch", "", "error:syntax@3"),
    ("name: a\ndependencies: [pytorch\n", "", "error:syntax@2"),
)

test_lists = table(
    "requirements.txt",
    (
        f"@EXPLICIT\n{HOME}/pytorch-2.1.0-py3.10_cuda12.1_cudnn8.9.2_0.tar.bz2#00",
        "--gpu K80",
        "error:gpu-arch@2 error:driver@2",
    ),
    (f"@EXPLICIT\n{HOME}/pytorch-2.1.0-py3.10_cpu_0.conda", "--gpu A100", "error:cpu-build@2"),
    (f"@EXPLICIT\n{HOME}/pytorch-2.1.0-py3.10_cpu_0.conda", "--platform win-64", "error:platform@2"),
    (f"# platform: linux-64\n{CUDA}\npython=3.10.9=h0_0", "--gpu A100 --driver 470", "error:driver@2"),
    ("# platform: linux-64\ntorch=2.3.0=pypi_0\ntorchvision=0.18.0=pypi_0", "--gpu K80", "warning:pip-in-list@2"),
    (
        "# Name  Version  Build  Channel\npytorch  2.1.0  py3.10_cpu_0  pytorch\ntqdm  4.0  pypi_0  pypi",
        "--gpu T4",
        "error:cpu-build@2",
    ),
    ("_libgcc_mutex==0.1\nopenssh==10.2p1\npytorch==2.8.0", "", ""),
    ("python=3.8\npytorch=2.0.1\npytorch-cuda=11.8\nmkl=2023", "", ""),
)

LOCK = """
version: 1
metadata:
  content_hash: {}
package:
- name: pytorch
  version: 2.8.0
  manager: conda
  platform: linux-64
  url: https://example.org/conda-forge/linux-64/pytorch-2.8.0-cuda129_mkl_py311_h0_300.conda
- name: pytorch
  version: 2.8.0
  manager: conda
  platform: osx-arm64
  url: https://example.org/conda-forge/osx-arm64/pytorch-2.8.0-cpu_generic_py311_h0_0.conda
"""
test_conda_lock = table(
    "conda-lock.yml",
    (LOCK, "--gpu A100", ""),
    (LOCK, "--gpu mps", ""),
    (LOCK, "--gpu A100 --driver 470", "error:driver@5"),
    (LOCK.replace("cuda129", "cpu"), "--gpu A100", "error:cpu-build@5"),
    (LOCK, "--platform win-64", "error:platform@5"),
)


@pytest.mark.parametrize(
    "rest",
    ["=2.1", "==2.1", " 2.1", "=2.1.*", " 2.1*", " >= 2.1 , <2.2", "!=2.1.0", "~=2.1.0", "=2.1=b", " 2.1.* b",
     ">=2.1=b*", " 2.0.*|2.10.*", "[version='>=2.1,<2.10']", "==2.1.*", "=*=b", "!=2.1.*"],
)  # fmt: skip
def test_match_specs_mean_what_they_do_to_rattler(rest):
    wanted, spec = matchspec.parse(f"pytorch{rest}", Place("", 1)), MatchSpec(f"pytorch{rest}")
    assert not wanted.opaque
    assert wanted.build in (spec.build, None if spec.build == "*" else spec.build)
    for version in ("2.0.1", "2.1", "2.1.0", "2.1.2", "2.10.0", "2.2.0"):
        record = PackageRecord("pytorch", version, BuildString("b"), 0, "linux-64")
        assert allows(wanted.versions, Version(version)) == spec.matches(record), version


LISTED = "channels: [pytorch, nvidia]\ndependencies:\n- mkl<2024\n"
test_slips = table(
    "environment.yml",
    (LISTED + "- pytorch=2.1.0+cu118", "", "error:no-such-build@4"),
    (LISTED + "- torch=2.1.0", "", "warning:wrong-name@4"),
    (LISTED + "- pytorch=2.1.0=py3.10_cuda12.1_cudnn8.9.2_0\n- python=3.11", "", "error:python@4"),
    (LISTED + "- pytorch=2.1.0=py3.10_cuda12.1_cudnn8.9.2_0\n- python=3.10", "", ""),
    (LISTED + "- pytorch=2.5.1\n- vs2015_runtime", "--platform linux-64", "warning:platform@4"),
    (LISTED + "- pytorch=2.5.1\n- vs2015_runtime", "--platform win-64", ""),
    (LISTED + "- pip:\n    torch==2.4.9", "", "error:syntax@4"),
    (LISTED + "- pip\n  - torch==2.4.9", "", "error:syntax@4"),
    (LISTED + "- pytorch\ndependencies:\n- numpy", "", "warning:repeated-key@5"),
    ("channels: [pytorch]\ndependences: [pytorch]", "", "warning:unknown-key@2"),
)


EXPORT = "# platform: linux-64\npytorch=2.1.0=py3.10_cuda12.1_cudnn8.9.2_0\n"
test_lists_edited_by_hand = table(
    "list.txt",
    (EXPORT + "pytorch-cuda=12.1=h0\npytorch-scatter=2.1.2=py310_torch_2.1.0_cu121", "", ""),
    (EXPORT + "pytorch-scatter=2.1.1=py310_torch_2.0.0_cu118", "", "error:extension-abi@3"),
    (EXPORT + "pytorch-cuda=11.8=h0", "", "warning:cuda-libraries@3"),
    (EXPORT.replace("2.1.0", "2.6.0"), "", "error:no-such-build@2"),
)
