"""`prefer: conda`: the build, its flavour, and what comes from where."""

import json
from functools import partial
from pathlib import Path

import pytest
from channel import Channel
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.matrix.build_strings import parse_python, parse_variant


@pytest.fixture
def conda(lock, forge):
    return partial(lock, prefer="conda")


def builds(result):
    assert result.code == 0, result.out
    return {each["name"]: each["build"] for each in result.json["packages"] if each["manager"] == "conda"}


def from_pip(result):
    assert result.code == 0, result.out
    return {each["name"]: each["version"] for each in result.json["packages"] if each["manager"] == "pip"}


def test_takes_the_cuda_build_though_the_solver_ranks_the_cpu_one_higher(conda):
    result = conda()
    assert builds(result)["pytorch"] == "cuda129_mkl_py311_h0_300"
    assert builds(result)["libtorch"] == "cuda129_mkl_h0_300"
    build = result.json["build"]
    assert (build["source"], build["variant"], build["min_driver"]) == ("conda-forge", "cu129", "525.60.13")
    assert "  - pytorch=2.8.0=cuda129_mkl_py311_h0_300\n" in Path("env.yml").read_text()
    assert result.json["next"] == "CONDA_OVERRIDE_CUDA=12.9 conda env create -f env.yml"


def test_the_cpu_build_only_when_asked(conda):
    result = conda(gpu="cpu", platform="linux-64")
    assert builds(result)["pytorch"].startswith("cpu_")
    assert "cuda-version" not in result.pins
    assert "CONDA_OVERRIDE_CUDA" not in Path("env.yml").read_text()


def test_cuda_version_stays_at_the_builds_own(conda, forge):
    forge.add_torch("2.6.0", "cuda126")
    assert conda(torch="2.6.0").pins["cuda-version"] == "12.6"


def test_the_driver_and_gpu_choose_among_the_channels_builds(conda, forge):
    for flavour in ("cuda129", "cuda130"):
        forge.add_torch("2.10.0", flavour)
    for keys, variant in [({"driver": "580.95.05"}, "cu130"), ({"driver": "570"}, "cu129"), ({"gpu": "V100"}, "cu129")]:
        assert conda("--upgrade", torch="2.10.0", **keys).json["build"]["variant"] == variant


def test_the_records_decide_what_exists(conda, forge):
    forge.add_torch("2.9.0", "cuda129")
    result = conda(torch="latest")
    assert result.json["build"]["torch"] == "2.9.0"
    assert "the channels have no CUDA build of torch 2.9.1" in result.finding("held-back")


def test_builds_that_the_matrix_does_not_know_are_told(conda, forge):
    forge.add_torch("2.15.0", "cuda130")
    forge.add_torch("2.16.0", "cuda150")
    result = conda(torch="latest")
    assert result.json["build"]["archs"] is None
    assert "2.15.0+cu130" in result.finding("unknown-archs")
    assert "2.16.0 cuda150" in result.finding("unknown-build")


@pytest.mark.slow
def test_cudnn_is_held_below_9_11_for_old_gpus(conda, forge):
    forge.add_torch("2.9.1", "cuda129", "libcudnn >=9.10,<10")
    forge.add("libcudnn", "9.10.2.21")
    forge.add("libcudnn", "9.17.0.29")
    assert conda(torch="2.9.1", gpu="V100").json["build"]["cudnn"] == "9.10.2.21"
    assert conda("--upgrade", torch="2.9.1").json["build"]["cudnn"] == "9.17.0.29"
    accepted = conda("--upgrade", torch="2.9.1", gpu="V100", allow=["cudnn-911-old-gpus"], wheels="none")
    assert "cuDNN 9.17.0.29, which starts at sm_75" in accepted.finding("cudnn-arch")


def test_companions_have_torchs_flavour_and_release(conda, forge):
    for version, flavour in [("0.23.0", "cpu"), ("0.23.0", "cuda129"), ("0.24.0", "cpu"), ("0.24.1", "cuda129")]:
        forge.add_torch(version, flavour, "pytorch >=2", name="torchvision")
    forge.add_for_python("timm", "1.0", "torchvision")
    result = conda(packages=["timm"])
    assert (result.pins["torchvision"], builds(result)["torchvision"][:7]) == ("0.23.0", "cuda129")


def test_a_cpu_companion_never_stands_beside_a_cuda_torch(conda, forge):
    forge.add_torch("0.23.0", "cpu", "pytorch 2.8.*", name="torchvision")
    result = conda(packages=["torchvision"], wheels="none")
    assert result.code == 1
    assert "no cu129 build of it" in result.finding("conflict")
    assert not Path("env.yml").exists()


def test_a_cpu_extension_is_told(conda, forge):
    forge.add("pytorch_scatter", "2.1.2", "cpu_py311h0_0", "python", "pytorch")
    assert "pytorch_scatter 2.1.2" in conda(packages=["pytorch_scatter"]).finding("cpu-package")


def test_a_cuda_build_is_taken_where_there_is_one(conda, forge, index):
    for name in ("xgboost", "onnxruntime", "faiss"):
        forge.add(name, "1.22.0", "py311h0_5_cpu", "python")
    index.add("onnxruntime-gpu", "1.22.0")
    assert "onnxruntime-gpu" in from_pip(conda(packages=["onnxruntime-gpu"]))
    for name in ("xgboost", "onnxruntime", "faiss"):
        forge.add(name, "1.22.0", "py311h0_cuda_4", "python")
    result = conda("-U", packages=["xgboost", "onnxruntime-gpu", "faiss-cpu"], pip=["faiss-cpu"])
    assert [builds(result)[name] for name in ("xgboost", "onnxruntime")] == ["py311h0_cuda_4"] * 2
    assert (builds(result)["faiss"], from_pip(result), "cpu-package" in result.codes) == ("py311h0_5_cpu", {}, False)


def test_one_name_under_both_managers_is_told(conda, forge, index):
    forge.add("ninja", "1.0")
    index.add("ninja", "1.0")
    assert "two-managers" in conda(packages=["ninja"], pip=["ninja"]).codes


def test_a_package_stays_with_its_manager(conda, forge, index):
    index.add("foo", "1.0")
    conda(packages=["foo"])
    forge.add_for_python("foo", "2.0")
    forge.add_for_python("bar", "1.0")
    assert from_pip(conda(packages=["foo", "bar"])) == {"foo": "1.0"}
    assert conda("-P", "foo", packages=["foo", "bar"]).pins["foo"] == "2.0"


def test_a_refusal_blames_the_package_and_not_a_broken_build(conda, forge):
    forge.add_torch("2.5.1", "cuda120", "gone")
    forge.add_torch("2.5.1", "cuda126")
    forge.add("pytorch", "1.6.0", "cpu_py311h0_0")
    forge.add_for_python("tool", "1.0", "pytorch <2")
    assert "the spec asks for tool" in conda(torch="2.5.1", packages=["tool"], wheels="none").finding("conflict")


def test_a_local_tag_is_pips(conda, forge, index):
    forge.add_for_python("foo", "1.0")
    index.add("foo", "1.0+cu129")
    assert from_pip(conda(packages=["foo==1.0+cu129"])) == {"foo": "1.0+cu129"}


@pytest.mark.parametrize("wheels", ["auto", "none"])
def test_torch_1_8_with_cuda_11_0_is_never_the_cpu_build(conda, forge, wheels):
    forge.add_python("3.8.10")
    forge.add("pytorch", "1.8.0", "cpu_py38h0_3", "python 3.8.*")
    keys = {"torch": "1.8.0", "cuda": "11.0", "gpu": "V100", "python": "3.8", "wheels": wheels}
    assert "the channels have no cu110 build of torch 1.8.0" in conda(**keys).finding("no-build")
    forge.add("pytorch", "1.8.0", "cuda110py38h0_1", "python 3.8.*", "cudatoolkit 11.0|11.0.*")
    forge.add("cudatoolkit", "11.0.3")
    assert builds(conda(**keys))["pytorch"] == "cuda110py38h0_1"


@pytest.fixture
def frozen(index, forge):
    """The pytorch and nvidia channels, named as they name things."""
    pytorch, nvidia = Channel(index, "pytorch"), Channel(index, "nvidia")
    for flavour, mutex in [("cpu", "cpu"), ("cuda11.8_cudnn9.1.0", "cuda"), ("cuda12.4_cudnn9.1.0", "cuda")]:
        cuda = flavour[4:8] if mutex == "cuda" else None
        needs = ["python 3.11.*", f"pytorch-mutex 1.0 {mutex}", *([f"pytorch-cuda {cuda}.*"] if cuda else [])]
        pytorch.add("pytorch", "2.5.1", f"py3.11_{flavour}_0", *needs, "mkl >=2018")
        pytorch.add(
            "torchvision", "0.20.1", f"py311_{'cu' + cuda.replace('.', '') if cuda else 'cpu'}", "pytorch 2.5.1"
        )
        pytorch.add("pytorch-mutex", "1.0", mutex, subdir="noarch")
        if cuda:
            pytorch.add("pytorch-cuda", cuda, "h0_5", f"cuda-cudart {cuda}.*")
            nvidia.add("cuda-cudart", f"{cuda}.89", "0")
    forge.add("mkl", "2023.2.0")
    forge.add("mkl", "2025.0.0")
    forge.add_torch("2.5.1", "cuda126")
    return ["pytorch", "nvidia", "conda-forge"]


@pytest.mark.slow
def test_the_pytorch_channel_is_used_only_when_listed_first(conda, frozen, index):
    assert conda(torch="2.5.1").json["build"]["source"] == "conda-forge"
    assert not [path for _, path, _ in index.log if path.startswith("/conda/pytorch")]
    assert conda(torch="2.5.1", channels=frozen[::-1]).json["build"]["source"] == "conda-forge"

    result = conda(torch="2.5.1", channels=frozen, packages=["torchvision"])
    assert (result.json["build"]["source"], result.json["build"]["cudnn"]) == ("conda-pytorch", "9.1.0")
    assert (builds(result)["pytorch"], builds(result)["torchvision"]) == ("py3.11_cuda12.4_cudnn9.1.0_0", "py311_cu124")
    assert result.pins["mkl"] == "2023.2.0"
    assert "  - nvidia::cuda-cudart=12.4.89=0\n" in Path("env.yml").read_text()
    assert (
        builds(conda(torch="2.5.1", channels=frozen, driver="520.61.05"))["pytorch"] == "py3.11_cuda11.8_cudnn9.1.0_0"
    )


def test_what_a_missing_channel_would_bring_is_named(conda, frozen):
    result = conda(torch="2.5.1", channels=["pytorch", "conda-forge"], wheels="none")
    assert "needs cuda-cudart 12.4.*, which the channels lack" in result.finding("conflict")
    assert "no python for linux-64 in pytorch" in conda(channels=["pytorch"]).finding("bad-channel")


def test_an_unknown_channels_torch_has_unknown_kernels(conda, index):
    Channel(index, "ours").add_torch("2.8.0", "cuda129", number=1)
    result = conda(channels=[f"{index.url}/conda/ours", "conda-forge"])
    assert builds(result)["pytorch"].endswith("_1")
    assert "unknown-archs" in result.codes


@pytest.mark.parametrize(
    ("typed", "locked"),
    [
        ("tables", "pytables"),
        ("pytables", "pytables"),
        ("torch-geometric", "pytorch_geometric"),
        ("pytorch_geometric", "pytorch_geometric"),
        ("graphviz", "python-graphviz"),
        ("ruamel.yaml", "ruamel.yaml"),
        ("ffmpeg", "ffmpeg"),
        ("torch>=2", "pytorch"),
        ("pytorch>=2", "pytorch"),
    ],
)
def test_names_in_either_spelling(conda, forge, index, typed, locked):
    for name in ("pytables", "pytorch_geometric", "python-graphviz", "ruamel.yaml"):
        forge.add_for_python(name, "1.0")
    forge.add("graphviz", "12.0")
    forge.add("ffmpeg", "7.0")
    assert locked in builds(conda(packages=[typed]))
    assert not [path for _, path, _ in index.log if path.startswith("/simple")]


@pytest.mark.parametrize(
    ("asked", "locked"),
    [
        ("==1.2", "1.2"),
        ("==1.2.*", "1.2.5"),
        ("~=1.2.0", "1.2.5"),
        (">1.2,<2", "1.20"),
        ("!=1.20,<1.99", "1.2.5"),
        ("===1.2.5", "1.2.5"),
    ],
)
def test_pips_ranges_mean_the_same(conda, forge, asked, locked):
    for version in ("1.2", "1.2.5", "1.20", "2.0rc1", "2.0"):
        forge.add_for_python("lib", version)
    assert conda(packages=[f"lib{asked}"]).pins["lib"] == locked


def test_a_version_that_conda_cannot_write(conda, forge):
    forge.add_for_python("lib", "1")
    assert conda(packages=["lib===1!"]).codes == ["unknown-package"]
    forge.add("ffmpeg", "1")
    assert conda(packages=["ffmpeg>=" + "9" * 30]).codes == ["conflict"]


def test_what_the_channels_lack_comes_from_pypi(conda, forge, index, run):
    forge.add_for_python("pytables", "3.0")
    forge.add_for_python("both", "1.0")
    forge.add("old", "1.0", "py38h0_0", "python 3.8.*")
    for name, version in [("tables", "4.0"), ("both", "2.0"), ("only", "1.0"), ("old", "1.0")]:
        index.add(name, version)
    result = conda(packages=["pytables>=4", "only", "old"], pip=["both"])
    assert from_pip(result) == {"tables": "4.0", "both": "2.0", "only": "1.0", "old": "1.0"}
    assert "tables comes from PyPI: the channels have no pytables that is tables>=4" in result.finding("from-pypi")
    assert "  pip       both, old, only and tables\n" in run("lock", "spec.yaml").out


def test_pip_never_replaces_condas_packages(conda, forge, index):
    forge.add_for_python("numpy", "2.1.0")
    forge.add_for_python("python-tzdata", "2025.2")
    forge.add("tzdata", "2025b")
    index.add("numpy", "2.3.0")
    index.add("tool", "1.0", "numpy>=2", "torch==2.8.0", "tzdata>=2022", "six")
    index.add("six", "1.0")
    result = conda(packages=["numpy", "tzdata"], pip=["tool", "numpy"])
    assert (from_pip(result), result.pins["numpy"]) == ({"six": "1.0", "tool": "1.0"}, "2.1.0")
    assert "numpy is under `pip`" in result.finding("from-conda")


def test_conda_makes_room_for_what_pip_needs(conda, forge, index):
    forge.add_for_python("numpy", "1.26.4")
    forge.add_for_python("numpy", "2.1.0")
    forge.add_for_python("pandas", "2.0", "numpy")
    forge.add_torch("0.23.0", "cuda129", "pytorch 2.8.*", name="torchvision")
    index.add("tool", "0.1")
    index.add("tool", "1.0", "numpy<2", "torchvision")
    result = conda(packages=["pandas"], pip=["tool"])
    assert (from_pip(result), result.pins["numpy"]) == ({"tool": "1.0"}, "1.26.4")
    assert builds(result)["torchvision"].startswith("cuda129")

    older = conda("--upgrade", packages=["numpy>=2"], pip=["tool"])
    assert "1.0 needs numpy<2, and conda's packages have numpy 2.1.0" in older.finding("older-package")


def test_extras_of_a_conda_package_come_from_pip(conda, forge, index):
    forge.add_for_python("fsspec", "2.0")
    index.add("fsspec", "2.0", "aiohttp; extra == 'http'", "unpackaged")
    index.add("fsspec", "3.0", "other; extra == 'http'")
    index.add("aiohttp", "1.0")
    result = conda(packages=["fsspec[http]"])
    assert (from_pip(result), result.pins["fsspec"]) == ({"aiohttp": "1.0"}, "2.0")


@pytest.mark.parametrize(
    ("need", "why"),
    [
        ("nvidia-nccl-cu12", "pip may bring no CUDA library"),
        ("torch==2.7.0", "conda's packages have torch 2.8.0"),
        ("torchaudio", "the channel has no such torchaudio"),
    ],
)
def test_pip_brings_no_second_torch_or_cuda(conda, index, need, why):
    index.add("tool", "1.0", need)
    index.add("nvidia-nccl-cu12", "2.27")
    index.add_torch("2.7.0")
    index.add_torch("2.8.0", name="torchaudio")
    assert why in conda(pip=["tool"], wheels="none").finding("conflict")


@pytest.mark.slow
def test_with_no_conda_build_the_wheel_is_taken_and_told(conda, forge, index):
    forge.add_torch("2.9.1", "cpu")
    forge.add_for_python("lightning", "2.0", "torchmetrics")
    forge.add_for_python("torchmetrics", "1.0", "pytorch")
    forge.add_for_python("lightning", "0.1")
    forge.add_for_python("sympy", "1.13")
    index.add_torch("2.9.1+cu128", "sympy")
    index.add("lightning", "2.0", "torch")
    keys = {"torch": "2.9.1", "packages": ["lightning", "sympy"]}
    refused = conda(**keys, wheels="none")
    assert (refused.code, "`torch: 2.8.0` fits" in refused.finding("no-build")) == (1, True)

    result = conda(**keys)
    assert from_pip(result) == {"lightning": "2.0", "torch": "2.9.1+cu128"}
    assert set(builds(result)) == {"python", "pip", "sympy"}
    assert "conda has a build that fits for torch 2.8.0" in result.finding("conda-fallback")
    assert f"--find-links {index.url}/whl/cu128/torch/" in Path("env.yml").read_text()
    index.log.clear()
    assert (conda(**keys).json["written"], index.log) == ([], [])
    forge.add_torch("2.9.1", "cuda129")
    assert conda(torch="2.9.1", packages=["sympy"]).json["build"]["source"] == "pytorch"
    assert conda("-U", torch="2.9.1").json["build"]["source"] == "conda-forge"


def test_torch_under_pip_asks_for_the_wheel(conda, basic):
    result = conda(pip=["torch"])
    assert (from_pip(result), "conda-fallback" in result.codes) == ({"torch": "2.8.0+cu128"}, False)
    assert "pytorch" not in builds(result)
    assert conda(pip=["torch"], wheels="none").codes == ["contradiction"]
    assert conda().json["build"]["source"] == "conda-forge"


@pytest.mark.parametrize("keys", [{"packages": ["cpuonly"]}, {"packages": ["pytorch-gpu"]}, {"pip": ["pytorch"]}])
def test_names_that_would_choose_another_torch_are_refused(conda, keys):
    result = conda(**keys)
    assert (result.code, result.codes) == (2, ["contradiction"])


@pytest.mark.slow
def test_the_target_and_not_the_host_gives_the_virtual_packages(conda, forge):
    forge.add("lib", "1.0", "h0_0", "__glibc >=2.17")
    forge.add("lib", "2.0", "h0_0", "__glibc >=2.34")
    result = conda(packages=["lib"])
    assert result.pins["lib"] == "1.0"
    assert "2.0 does not solve" in result.finding("older-package")
    assert conda("--upgrade", packages=["lib"], glibc="2.35").pins["lib"] == "2.0"
    assert "needs __glibc >=2.34, and the target has 2.28" in conda(packages=["lib>=2"]).finding("conflict")


@pytest.mark.parametrize(
    ("keys", "subdir", "flavour", "virtual"),
    [({"gpu": "mps"}, "osx-arm64", "cpu", "__osx >=11"), ({"platform": "win-64"}, "win-64", "cuda128", "__win")],
)
def test_other_platforms(conda, forge, keys, subdir, flavour, virtual):
    forge.add_python("3.11.9", subdir=subdir)
    forge.add_torch("2.8.0", flavour, virtual, subdir=subdir)
    result = conda(**keys)
    assert builds(result)["pytorch"].startswith(flavour)
    assert result.json["next"].startswith("$env:CONDA_OVERRIDE_CUDA='12.8'; " if subdir == "win-64" else "conda ")
    assert {each["subdir"] for each in result.json["packages"]} == {subdir, "noarch"}


def test_a_conflict_names_only_its_parties(conda, forge):
    forge.add_for_python("a", "1.0", "lib <2")
    forge.add_for_python("b", "1.0", "lib >=2")
    forge.add_for_python("bystander", "1.0")
    forge.add("lib", "1.0")
    forge.add("lib", "2.0")
    result = conda(packages=["a", "b", "bystander"])
    told = result.finding("conflict")
    assert (result.code, "asks for a\n" in told, "asks for b\n" in told) == (1, True, True)
    assert "bystander" not in told
    assert "lack" not in told


def test_a_python_clash_is_not_told_as_a_missing_package(conda, forge):
    forge.add_python("3.12.1")
    forge.add("tool", "1.0", "h0_0", "helper")
    forge.add("helper", "1.0", "h0_0", "python >=3.12")
    told = conda(packages=["tool"]).finding("conflict")
    assert "the lock is for Python 3.11" in told
    assert "helper 1.0 needs python >=3.12\n" in told


def test_an_unknown_package_names_both_places(conda):
    result = conda(packages=["nosuch"])
    assert (result.code, "as the channels lack it" in result.finding("unknown-package")) == (1, True)


def test_explain_agrees_offline(run):
    result = run("explain", "--json", "--prefer", "conda", "--torch", "2.10.0", "--gpu", "A100", "--python", "3.13")
    assert (result.json["chosen"]["source"], result.json["chosen"]["variant"]) == ("conda-forge", "cu129")
    wheel = run("explain", "--json", "--prefer", "conda", "--torch", "2.2.2", "--gpu", "A100")
    assert wheel.json["chosen"]["source"] == "pytorch"
    assert "2.1.2, 2.3.0" in wheel.finding("conda-fallback")
    assert run("explain", "--prefer", "conda", "--torch", "2.5.1", "--cuda", "12.0", "--gpu", "T4").code == 0


@given(
    gpu=st.sampled_from(["K80", "GTX 1080", "V100", "T4", "A100", "H100", "RTX 5090"]),
    torch=st.sampled_from(["1.8.0", "1.12", "2.0", "2.5.1", "2.10", "latest"]),
    channel=st.sampled_from(["conda-forge", "pytorch"]),
    wheels=st.sampled_from(["auto", "none"]),
)
def test_no_spec_with_a_gpu_gets_a_cpu_build(run, gpu, torch, channel, wheels):
    keys = {"prefer": "conda", "gpu": gpu, "torch": torch, "channels": [channel], "wheels": wheels}
    Path("spec.yaml").write_text(json.dumps(keys))
    result = run("explain", "spec.yaml", "--json")
    assert result.json["chosen"]["cuda"] if result.code == 0 else result.codes == ["no-build"]


@pytest.mark.parametrize(
    ("build", "variant", "python"),
    [
        ("cuda129_mkl_py313_h623d66f_303", "cu129", "3.13"),
        ("cuda112py37h3bec1eb_1", "cu112", "3.7"),
        ("cuda92py36h7ecc001_1", "cu92", "3.6"),
        ("py39cuda111hcd06603_0_cuda", "cu111", "3.9"),
        ("py3.8_cuda10.1.243_cudnn7.6.3_0", "cu101", "3.8"),
        ("py310_cu121_pyt210", "cu121", "3.10"),
        ("py37hb9b6d1d_0_cpu", "cpu", "3.7"),
        ("cpu_generic_h1234567_2", "cpu", None),
        ("py3.12_0", None, "3.12"),
    ],
)
def test_build_strings(build, variant, python):
    assert (parse_variant(build), parse_python(build)) == (variant, python)


def test_a_link_or_a_build_is_pips_though_the_channel_has_the_name(conda, forge, index):
    for name in ("linked", "ops"):
        forge.add_for_python(name, "9")
    for name in ("setuptools", "wheel"):
        index.add(name, "1")
    index.add_source("ops", "1")
    result = conda(packages=[index.url + index.add("linked", "1").path, "ops"], compile=["ops"])
    assert (result.pins["linked"], result.pins["ops"]) == ("1", "1")
    assert "ops==1" in Path("env.compile.txt").read_text()
    assert "ops==1" not in Path("env.yml").read_text()


def test_a_release_for_another_python_is_not_missed(conda, forge):
    forge.add("numpy", "2.4", "py311h0_0", "python 3.11.*")
    forge.add("numpy", "2.5", "py312h0_0", "python 3.12.*")
    assert conda(packages=["numpy"]).codes == []


@settings(max_examples=25)
@given(
    need=st.sampled_from(["pytorch", "lib", "python", "", "a.conda", "x::"]),
    rest=st.text(" <>=!*|,.[]()^$a1\n\"'é", max_size=8),
    name=st.sampled_from(["tool", "torchvision"]),
)
def test_no_record_ends_in_a_traceback_or_a_damaged_lock(conda, forge, run, need, rest, name):
    forge.add("lib", "1")
    forge.add(name, "0.23.0", "cuda129_py311h0_0", "python", need + rest)
    Path("spec.lock.json").unlink(missing_ok=True)
    result = conda(packages=[name], wheels="none")
    assert result.code in (1, 3) or run("export", "spec.yaml", "--format", "env").code == 0
