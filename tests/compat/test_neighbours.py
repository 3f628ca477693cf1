"""What `check` and `explain` say, offline, of the packages around torch, and of the facts that the matrix holds."""

import json
from pathlib import Path

import pytest
from checking import table
from packaging.version import Version

from resolver.matrix import neighbours
from resolver.matrix.loading import DATA, read_data
from resolver.target import Platform

A100 = "--gpu A100 --python 3.11"

test_floors_and_ceilings = table(
    "requirements.txt",
    ("torch==2.5.1\ntransformers==5.27.1", "", "error:needs-torch@2"),
    ("torch==2.5.1\ntransformers==5.27.1", "--allow transformers-needs-torch", ""),
    ("torch==2.5.1\ntransformers", "", "warning:needs-torch@2"),
    ("torch==2.5.1\ntransformers<5", "", ""),
    ("torch==2.5.1\ntransformers==999", "", "warning:needs-torch@2"),
    # Python 3.9 ends transformers at 4.57.
    ("torch==2.5.1\ntransformers", "--python 3.9", ""),
    ("torch\ntransformers", "", ""),
    ("torch==2.16.0\ntorch-geometric==2.8.1", "", "error:needs-torch@2"),
    ("torch>=2.8\ntorch-geometric==2.8.1", "", "warning:needs-torch@2"),
    ("torch==2.8.0\nfbgemm-gpu==1.9.0", "", "error:needs-torch@2"),
    ("torch==2.8.0\nfbgemm-gpu==1.3.0", "", ""),
)

test_pairs = table(
    "requirements.txt",
    ("torch==2.8.0\npeft==0.19.0\ntorchao==0.15.0", "", "error:needs-package@2"),
    ("torch==2.8.0\npeft\ntorchao==0.15.0", "", "warning:needs-package@2"),
    ("torch==2.8.0\npeft==0.19.0", "", ""),
    ("torch==2.8.0\npeft==0.19.0\ntorchao @ git+https://example.org/ao.git", "", ""),
    ("torch==2.8.0\nflashinfer-python\nflashinfer-cubin", "", ""),
    ("torch==2.12.0\ntorchaudio", "", ""),
    ("torch==2.8.0\nkaolin", "", "error:placeholder@2"),
    ("torch==2.8.0\nfaiss-cpu\nfaiss-gpu-cu12", "", "warning:same-folder@2"),
    ("torch==2.8.0\nonnxruntime-gpu==1.22.0\nfaster-whisper", "", "warning:same-folder@2"),
)

test_compiled_wheels = table(
    "requirements.txt",
    ("torch==2.8.0\nfaiss-gpu-cu12==1.13.2", "--gpu L4", ""),
    ("torch==2.8.0\nfaiss-gpu-cu12==1.13.2", "--gpu H100", "error:extension-gpu@2"),
    ("torch==2.16.0\nfaiss-gpu-cu12==1.13.2", A100, ""),
    ("torch==2.8.0\nwarp-lang==1.20.1", f"{A100} --driver 570", "error:extension-driver@2"),
    ("torch==2.16.0\nbitsandbytes==0.49.2", A100, "warning:binary-toolkit@2"),
    ("torch==2.16.0\nbitsandbytes==0.50.0", A100, ""),
    ("torch==2.1.2\nnumpy<2\nbitsandbytes==0.41.3", "--gpu V100 --python 3.11", ""),
    ("torch==2.16.0\ncupy-cuda13x==14.2.0", A100, "warning:missing-library@2"),
    ("torch==2.16.0\ncupy-cuda13x==14.2.0\nnvidia-curand", A100, ""),
    ("torch==2.14.1\ncupy-cuda13x==14.2.0", A100, ""),
    ("torch==2.16.0\nctranslate2==4.9.4", "--gpu cpu", ""),
)

test_frameworks = table(
    "requirements.txt",
    ("torch==2.8.0\njax", A100, "warning:cpu-only@2"),
    ("torch==2.8.0\njax", "", ""),
    ("torch==2.8.0\njax[cuda12]", A100, ""),
    ("torch==2.8.0\njax[cuda13]", A100, "warning:framework-cuda@2"),
    ("torch==2.16.0\ntensorflow==2.22.0", A100, "warning:framework-cuda@2"),
    ("torch==2.16.0\ntensorflow==2.22.0", "", ""),
)

test_images = table(
    "Dockerfile",
    ("FROM python:3.11-slim\nRUN pip install torch==2.8.0 ultralytics", "", "warning:system-library@2"),
    ("FROM python:3.11-slim\nRUN apt-get install -y ffmpeg\nRUN pip install torch==2.8.0 ultralytics", "", ""),
    ("FROM example.org/own\nRUN pip install torch==2.8.0 ultralytics", "", ""),
    ("FROM python:3.11\nRUN pip install torch==2.8.0 liger-kernel", A100, ""),
    ("FROM nvidia/cuda:12.8.1-runtime-ubuntu24.04\nRUN pip install torch==2.16.0 ctranslate2==4.9.4", "", ""),
)


@pytest.fixture
def explain(run):
    def command(**keys):
        Path("spec.yaml").write_text(json.dumps({"gpu": "H100", "python": "3.11", **keys}))
        return run("explain", "spec.yaml", "--json")

    return command


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({"torch": "2.16.0", "packages": ["torch-geometric"]}, 1, "fits torch 2.15.0"),
        ({"torch": "2.8.0", "packages": ["faiss-gpu-cu12>=1.10"]}, 1, "has no kernels for H100"),
        ({"gpu": "V100", "packages": ["jax[cuda13]"]}, 1, "compute capability 7.5"),
        ({"torch": "2.8.0", "packages": ["kaolin"]}, 1, "placeholder"),
        ({"torch": "2.5.1", "packages": ["tensorflow==2.18.0"]}, 0, "needs cuDNN>=9.3"),
        ({"torch": "2.8.0", "cuda": "12.8", "packages": ["bitsandbytes==0.45.0"]}, 1, "no library for the CUDA 12.8"),
        ({"torch": "2.16.0", "packages": ["bitsandbytes==0.42.0"]}, 1, "CUDA 11 or 12"),
        ({"torch": "2.8.0", "gpu": "gfx942", "packages": ["bitsandbytes==0.48.0"]}, 1, "is built for CUDA"),
        ({"torch": "1.12.1", "gpu": "T4", "python": "3.10", "glibc": "2.41"}, 0, "executable stack"),
        ({"torch": "1.12.1", "gpu": "T4", "python": "3.10"}, 0, "setuptools<70"),
        ({"torch": "2.12.1", "gpu": "B200"}, 0, "held to nvidia-cublas>=13.1.1.3"),
        ({"torch": "2.14.0", "gpu": "B200", "cuda": "13.2"}, 0, "NVFP4"),
        ({"gpu": "B300", "driver": "570.26"}, 1, "575"),
        ({"gpu": "V100", "packages": ["vllm>=0.20"]}, 1, "compute capability 7.5"),
    ],
)
def test_explain_knows_it_offline(explain, keys, code, words):
    result = explain(**keys)
    assert result.code == code, result.out
    assert words in "".join(each["message"] + each["hint"] for each in result.json["findings"])


@pytest.mark.parametrize(
    ("name", "version", "variant", "serves"),
    [
        ("torchaudio", "2.11.1", "cu130", True),
        ("torchaudio", "2.11.1", "cu126", False),
        ("torchaudio", "2.11.0", "cu132", False),
        ("torchvision", "0.29.2", "cu130", True),
        ("torchvision", "0.15.2", "cu118", False),
        ("torchcodec", "1.0.0", "cu130", True),
    ],
)
def test_which_companions_need_only_the_cuda_major(known, name, version, variant, serves):
    assert known.matrix.companions.pypi_serves(name, Version(version), Platform.LINUX, variant) is serves


def test_smaller_facts_of_the_matrix(known):
    def find_build(torch, variant):
        builds = known.matrix.list_release_builds(Version(torch), Platform.LINUX)
        return next(build for build in builds if build.variant == variant)

    assert Version("1.0.0") in find_build("2.14.0", "cu130").companions["torchcodec"]
    assert find_build("2.11.0", "cu128").cudnn == "9.19.0.56"
    issues = {issue["id"] for issue in known.matrix.list_issues(find_build("1.8.1", "cu102"))}
    assert issues & {"setuptools-packaging", "setuptools-distutils"} == {"setuptools-packaging"}
    assert str(known.matrix.hardware.get_own_driver(known.matrix.hardware.toolkits[1], Platform.WINDOWS)) == "411.31"


def test_a_new_package_needs_data_alone(run, monkeypatch):
    row = {"version": ">=2", "requires": "torch>=2.9", "why": "it says so"}
    monkeypatch.setitem(neighbours.load_neighbours()["packages"], "fast-layers", {"needs": [row]})
    Path("requirements.txt").write_text("torch==2.8.0\nfast-layers==2.1\n")
    assert "needs torch>=2.9, not 2.8.0; it says so" in run("check", "requirements.txt", "--json").finding(
        "needs-torch"
    )


def test_the_tables_cover_enough_and_stay_small():
    assert len(read_data(DATA / "imports.yaml")["packages"]) >= 60
    assert len(read_data(DATA / "binaries.yaml")["packages"]) >= 30
    files = [*DATA.glob("**/imports.*"), *DATA.glob("**/binaries.*"), *DATA.glob("**/neighbours.*")]
    assert sum(path.stat().st_size for path in files) < 2_000_000
