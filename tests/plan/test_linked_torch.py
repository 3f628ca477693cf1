"""torch by URL or path: a vendor's wheel, or one's own."""

import json
from pathlib import Path

import pytest
from environments import ANY, PYTHON, evaluate, installs_here
from loopback import LINUX, Index
from packaging.version import Version

ARM = "cp310-cp310-linux_aarch64"
NVIDIAS = "2.5.0a0+872d972e41.nv24.08.17622132"
#: The real wheel of that name has this version in its metadata.
INSTALLED = "2.5.0a0+872d972e41.nv24.8"
ORIN = {"gpu": "Jetson AGX Orin", "python": None}


@pytest.fixture
def vendor(index):
    """Return what publishes a wheel on a host that is no index, and returns its address."""
    host = Index()

    def publish(version="2.8.0", archs="sm_87", *requires, name="torch", tag=ARM, cuda="12.6", hip=None, files=None):
        flags = ";".join(f"-gencode;arch=compute_{arch[3:]},code={arch}" for arch in archs.split())
        members = {
            f"{name}/version.py": f"__version__ = {version!r}\ncuda = {cuda!r}\nhip = {hip!r}\n",
            f"{name}/include/ATen/cuda/CUDAConfig.h": f'#define NVCC_FLAGS_EXTRA "{flags}"\n',
            f"{name}/include/caffe2/core/macros.h": '{"CUDNN_VERSION", "9.3.0"}',
        }
        wheel = {"members": members if files is None else files, "says": INSTALLED if version == NVIDIAS else None}
        publish.upload = host.add(name, version, *requires, tag=tag, wheel=wheel)
        return host.url + publish.upload.path

    publish.host = host
    yield publish
    host.close()


def save(upload):
    Path("wheels").mkdir(exist_ok=True)
    Path("wheels", upload.filename).write_bytes(upload.content)
    return f"wheels/{upload.filename}"


@pytest.mark.parametrize("version", ["2.8.0", NVIDIAS])
@pytest.mark.parametrize("how", ["ranges", "whole", "path"])
def test_a_jetsons_wheel_locks_for_an_orin_and_not_for_a_thor(vendor, index, lock, run, version, how):
    index.add("filelock", "3")
    link = vendor(version, "sm_87", "filelock")
    vendor.host.ranges = how == "ranges"
    link = save(vendor.upload) if how == "path" else link

    refused = lock(torch=link, gpu="Jetson AGX Thor", python=None)
    assert (refused.code, Path("spec.lock.json").exists()) == (1, False)
    assert "no kernels for Jetson AGX Thor (Blackwell, sm_110); it has sm_87" in refused.finding("no-build")
    assert "JetPack 7.0 and 7.1 (CUDA 13.0): https://" in refused.finding("no-build")
    assert len(vendor.host.whole_downloads()) == (how == "whole")

    locked = lock(torch=link, **ORIN)
    assert locked.pins == {"filelock": "3", "torch": str(Version(version))}
    assert "CUDA 12.6 and cuDNN 9.3.0" in locked.finding("system-cuda")
    assert "JetPack 6.1 to 6.2.2" in locked.finding("system-cuda")
    document = json.loads(Path("spec.lock.json").read_text())
    facts = [document["build"][key] for key in ("source", "variant", "archs", "evidence")]
    assert facts == ["link", "cu126", ["sm_87"], "wheel"]
    assert (document["version"], document["target"]["python"]) == (2, "3.10")
    assert f"--hash=sha256:{vendor.upload.sha256}" in Path("requirements.txt").read_text()
    assert not any("/whl" in path or "/torch" in path for _, path, _ in index.log)

    vendor.host.log.clear()
    for words in (["lock", "--check"], ["explain", "spec.yaml"]):
        assert run(*words).code == 0, words
    checked = run("check", "--json", "spec.yaml", "spec.lock.json", "requirements.txt")
    assert (checked.code, set(checked.codes)) == (0, {"system-cuda"}), checked.out
    assert vendor.host.log == []
    assert [run("why", name).code for name in ("torch", "filelock")] == [0, 0]
    for file in ("spec.yaml", "spec.lock.json", "requirements.txt"):
        assert "sm_110" in run("check", file, "--gpu", "Jetson AGX Thor").out, file


def test_without_its_lock_a_vendors_file_is_not_taken_for_pypis(vendor, lock, run):
    assert lock(torch=vendor(), **ORIN).code == 0
    Path("spec.lock.json").unlink()
    assert run("check", "requirements.txt", "--gpu", "Jetson AGX Orin").code == 0


def test_a_host_without_ranges_is_asked_for_the_wheel_once(vendor, lock):
    link, vendor.host.ranges = vendor(), False
    assert lock(torch=link, **ORIN).code == 0
    assert len(vendor.host.whole_downloads()) == 1
    Path("spec.lock.json").unlink()
    assert lock("--offline", torch=link, **ORIN).pins == {"torch": "2.8.0"}


def test_an_unread_wheel_is_not_judged(vendor, lock, run):
    assert lock("--dry-run", torch=vendor(), **ORIN).code == 0
    vendor.host.log.clear()
    for words in (["explain", "spec.yaml"], ["check", "spec.yaml"]):
        result = run(*words, "--json")
        assert (result.code, result.codes, vendor.host.log) == (0, ["wheel-unread"], [])
    assert "not judged" in run("explain", "spec.yaml").err


@pytest.mark.parametrize(
    ("wheel", "keys", "said"),
    [
        ({}, {"python": "3.12"}, "`python: 3.10` allows"),
        ({}, {"cuda": "12.8"}, "Without `cuda`"),
        ({"cuda": "13.0"}, {"driver": "540.4.0"}, "needs driver 580"),
        ({"cuda": None}, {}, "runs on the CPU only"),
        ({"tag": "cp310-cp310-manylinux_2_35_aarch64"}, {}, "`glibc: 2.35` allows"),
        ({"tag": LINUX}, {}, "built for linux-64, not linux-aarch64"),
        ({"archs": "sm_90"}, {"gpu": "H100"}, "`platform: linux-aarch64` allows"),
        ({"version": NVIDIAS}, {"packages": ["torch>=2.5"]}, "asks for torch>=2.5"),
        ({"tag": "cp310-cp310-linux_ppc64le"}, {}, "no platform and CPython"),
        ({"files": {}}, {}, "does not say what it was built for"),
    ],
)
def test_it_is_judged_by_the_same_rules(vendor, lock, wheel, keys, said):
    refused = lock(torch=vendor(**wheel), **ORIN | keys)
    assert (refused.code, said in refused.out) == (1, True), refused.out


def test_the_official_builds_facts_do_not_fill_its_gaps(vendor, lock):
    locked = lock(torch=vendor("2.8.0+cu126", "", tag=LINUX))
    assert (locked.json["build"]["archs"], "unknown-archs" in locked.codes) == (None, True)
    assert "unknown-archs" in lock(torch=vendor(archs=""), **ORIN).codes


@pytest.mark.parametrize(
    ("wheel", "gpu", "variant"),
    [
        ({"cuda": None, "hip": "6.4.43482", "tag": LINUX}, "MI300X", "rocm6.4"),
        ({"cuda": None, "tag": "cp39-abi3-linux_x86_64"}, "cpu", "cpu"),
        ({"version": "2.99.0.dev20270101+mine", "archs": "sm_90", "tag": "py3-none-any"}, "H100", "cu126"),
        ({"version": "2.8.0.post1+cu128", "archs": "sm_90", "tag": "cp311-cp311-win_amd64"}, "H100", "cu126"),
    ],
)
def test_the_wheel_itself_tells_its_variant(vendor, lock, run, wheel, gpu, variant):
    locked = lock(torch=vendor(**wheel), gpu=gpu, platform="win-64" if "win" in wheel["tag"] else "linux-64")
    assert locked.json["build"]["variant"] == variant, locked.out
    assert run("check", "spec.lock.json", "requirements.txt").code == 0


def test_a_macs_wheel_serves_mps_and_the_cpu(vendor, lock):
    files = {"torch/version.py": "cuda = None", "torch/backends/mps/__init__.py": ""}
    link = vendor(tag="cp311-none-macosx_11_0_arm64", files=files)
    for gpu in ("cpu", "mps", "cpu"):
        assert lock(torch=link, gpu=gpu, platform="osx-arm64").json["build"]["variant"] == gpu


def test_a_wheel_that_brings_cuda_needs_none_from_the_system(vendor, index, lock, run):
    index.add("nvidia-cuda-runtime-cu12", "12.6.77")
    brings = vendor("2.8.0", "sm_90", "nvidia-cuda-runtime-cu12==12.6.77", tag=LINUX)
    assert "system-cuda" not in [*lock(torch=brings).codes, *run("dockerfile", "--json").codes]
    assert lock(torch=vendor("2.8.1", "sm_90", tag=LINUX)).code == 0
    assert "--base" in run("dockerfile", "--json").finding("system-cuda")
    assert (
        "system-cuda" not in run("dockerfile", "--json", "--base", "nvidia/cuda:12.6.3-cudnn-runtime-ubuntu22.04").codes
    )


@pytest.mark.parametrize(("version", "vision"), [("2.8.0", "0.23.0"), (NVIDIAS, "0.20.0a0+afc54f7")])
def test_companions_come_by_url(vendor, index, lock, run, version, vision):
    index.add("torchvision", "0.23.0", "torch==2.8.0")
    index.add("detector", "1", "torchvision")
    link = vendor(version)
    for named in ("torchvision", "detector"):
        refused = lock(torch=link, packages=[named], **ORIN)
        assert (refused.code, "torchvision @ <URL or path>" in refused.out) == (1, True), refused.out

    own = vendor(vision, "", f"torch=={INSTALLED if version == NVIDIAS else version}", name="torchvision")
    assert lock(torch=link, packages=["detector", own], **ORIN).pins["torchvision"] == vision
    checked = run("check", "--json", "spec.yaml", "spec.lock.json", "requirements.txt")
    assert set(checked.codes) == {"system-cuda"}, checked.out
    bound = {"torchvision": f"{vendor.host.url}/simple"}
    assert lock(torch=link, packages=["torchvision"], indexes=bound, **ORIN).pins["torchvision"] == vision

    refused = lock(torch=link, packages=[vendor("0.16.0", "", "torch", name="torchvision")], **ORIN)
    assert (refused.code, "torchvision 0.16.0" in refused.out) == (1, True), refused.out


def test_a_prerelease_is_below_its_release_unless_overridden(vendor, index, lock):
    index.add("trainer", "1", "torch>=2.5")
    keys = {"torch": vendor(NVIDIAS), "packages": ["trainer"], **ORIN}
    assert "torch>=2.5" in lock(**keys).finding("conflict")
    assert lock(overrides=["torch"], **keys).pins["trainer"] == "1"


def test_jetpack_6_holds_numpy_back(vendor, index, lock):
    for version in ("1.26.4", "2.2.6"):
        index.add("numpy", version)
    keys = {"torch": vendor(), "packages": ["numpy"], **ORIN}
    assert lock(**keys).pins["numpy"] == "1.26.4"
    assert lock("--upgrade", allow=["numpy2-jetpack"], **keys).pins["numpy"] == "2.2.6"


def test_another_file_under_the_same_name_is_read_again(vendor, lock, run):
    link = vendor()
    assert lock(torch=link, **ORIN).code == 0
    first = vendor.upload.sha256
    vendor(archs="sm_110")
    assert lock(torch=link, name="other", **ORIN).json["packages"][0]["sha256"] == first
    assert "it has sm_110" in lock("--upgrade-package", "torch", torch=link, **ORIN).finding("no-build")

    vendor()
    path = save(vendor.upload)
    assert lock(torch=f"{path}#sha256={'0' * 64}", **ORIN).codes == ["wrong-hash"]
    assert lock(torch=path, **ORIN).code == 0
    vendor(archs="sm_110")
    save(vendor.upload)
    assert run("check", "spec.yaml", "--json").codes == ["wheel-unread"]
    assert "it has sm_110" in run("lock", "--json").finding("no-build")


def test_to_a_link_and_back(vendor, basic, lock):
    assert lock().pins["torch"] == "2.8.0+cu128"
    assert lock(torch=vendor("2.8.0+cu128", "sm_90", tag=LINUX, cuda="12.8")).json["build"]["source"] == "link"
    assert lock().json["build"]["source"] == "pytorch"
    assert json.loads(Path("spec.lock.json").read_text())["version"] == 1


@pytest.mark.parametrize("version", ["2.8.0", NVIDIAS])
def test_one_target_of_several(vendor, basic, lock, run, version):
    targets = {
        "server": {"gpu": "H100"},
        "robot": {"gpu": "Jetson Orin NX", "torch": vendor(version), "python": "3.10"},
    }
    locked = lock(gpu=None, cuda="12.8", wheels="pytorch", exclude_newer="2025-09-01", targets=targets)
    assert locked.code == 0, locked.out
    assert f"torch @ {vendor.host.url}" in Path("requirements-robot.txt").read_text()
    assert [run(*words).code for words in (["lock", "--check"], ["explain", "spec.yaml"], ["check", "spec.yaml"])] == [
        0,
        0,
        0,
    ]


def test_in_a_pyproject(vendor, run):
    link, vision = vendor(), vendor("0.23.0", "", "torch", name="torchvision")
    Path("pyproject.toml").write_text(
        f'[project]\nname = "robot"\ndependencies = ["torch>=2.4", "torchvision"]\n'
        f'[tool.uv.sources]\ntorchvision = {{url = "{vision}"}}\n'
        f'[tool.envresolve]\ngpu = "Jetson AGX Orin"\ntorch = "{link}"\n'
    )
    assert run("lock", "--json").pins == {"torch": "2.8.0", "torchvision": "0.23.0"}
    assert run("check", "pyproject.toml").code == 0
    assert run("pin", "--json").codes == ["unsupported"]


def test_beside_condas_python(vendor, forge, lock):
    locked = lock(torch=vendor("2.8.0", "sm_90", tag=LINUX), prefer="conda")
    assert (locked.pins["torch"], "conda-fallback" in locked.codes) == ("2.8.0", False)
    assert f"torch @ {vendor.host.url}" in Path("env.yml").read_text()
    assert lock(torch=vendor(), prefer="conda", wheels="none").codes == ["contradiction"]


@installs_here
@pytest.mark.slow
@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("is_path", [False, True])
def test_it_installs(vendor, lock, run, is_path, installer):
    link = vendor(NVIDIAS, "sm_90", tag=ANY)
    assert lock(torch=save(vendor.upload) if is_path else link, python=PYTHON).code == 0
    assert run("sync", "--installer", installer, "--prefix", "online").code == 0
    assert run("fetch", "-o", "carried").code == 0
    vendor.host.files.clear()
    assert run("sync", "--from", "carried", "--installer", installer).code == 0
    assert evaluate("import torch; print(torch.__version__)") == INSTALLED
    assert run("sync", "--json").json["changes"] == []
    for kind in ("pylock", "apptainer"):
        assert vendor.upload.sha256 in run("export", "--format", kind).out


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("https://example.org/jp6/cu126", "names no wheel"),
        ("git+https://example.org/pytorch.git", "names no wheel"),
        ("./torch.whl", "is not a wheel's name"),
        (f"https://example.org/torchvision-0.23.0-{ARM}.whl", "Put it in `packages`"),
        (f"https://me:s3cret@example.org/torch-2.8.0-{ARM}.whl", "credentials"),
        (f"https://example.org/whl/nightly/cu128/torch-2.9.0.dev20250801-{ARM}.whl", "Keep a copy"),
        (f"torch-2.8.0-{ARM}.whl", "is not a file"),
    ],
)
def test_what_is_no_wheel_of_torch(lock, text, said):
    refused = lock(torch=text)
    assert (refused.code, said in refused.out, "s3cret" in refused.out) == (2, True, False)


def test_a_broken_or_missing_wheel(vendor, lock):
    link = vendor()
    assert "404" in lock(torch=link.replace("2.8.0", "2.8.1"), **ORIN).out
    vendor.upload.content = vendor.upload.content[:-30]
    for each in (link, save(vendor.upload)):
        assert "is not a whole wheel" in lock(torch=each, **ORIN).out


@pytest.mark.parametrize("gpu", ["Jetson AGX Orin", "Jetson Xavier NX", "Jetson AGX Thor", "Jetson Nano"])
def test_a_jetsons_refusal_shows_a_spec(run, gpu):
    hint = run("explain", "--gpu", gpu, "--torch", "2.4.0", "--json").finding("no-build")
    assert "JetPack" in hint
    Path("spec.yaml").write_text("\n".join(line.strip() for line in hint.splitlines()[-2:]))
    is_whole = "<the wheel" not in hint
    assert is_whole == (gpu in ("Jetson AGX Orin", "Jetson Xavier NX"))
    assert run("explain", "spec.yaml", "--json").codes == ["wheel-unread" if is_whole else "bad-value"]


@pytest.mark.parametrize("version", ["2.8.0", NVIDIAS])
@pytest.mark.parametrize("is_path", [False, True])
def test_init_keeps_a_vendors_wheels(vendor, run, version, is_path):
    link = vendor(version)
    link = save(vendor.upload) if is_path else link
    vision = vendor("0.23.0" if version == "2.8.0" else "0.20.0", "", "torch", name="torchvision")
    Path("old.txt").write_text(f"{link}\ntorchvision @ {vision}\n")
    assert run("init", "--from", "old.txt", "--gpu", "Jetson AGX Orin").code == 0
    assert run("lock", "--json").pins["torch"] == str(Version(version))
    assert "it is taken from" in run("why", "torch").out


def test_a_stated_hash_is_checked(vendor, lock):
    link = vendor()
    assert lock(torch=f"{link}#sha256={'0' * 64}", **ORIN).codes == ["wrong-hash"]
    assert lock(torch=f"{link}#sha256={vendor.upload.sha256}", **ORIN).code == 0


def test_diagnose_goes_by_the_wheel(vendor, lock, run):
    assert lock(torch=vendor("2.8.0", "sm_60", tag=LINUX, cuda="12.8"), gpu="P100").code == 0
    Path("log").write_text("RuntimeError: CUDA error: no kernel image is available for execution on the device\n")
    said = run("diagnose", "log", "--spec", "spec.yaml", "--json").out
    assert ("sm_70" in said, "force-reinstall" in said) == (False, False)
    assert "it has sm_60" in run("diagnose", "log", "--spec", "spec.yaml", "--gpu", "H100", "--json").out
    Path("log").write_text("ImportError: libcudnn.so.9: cannot open shared object file: No such file or directory\n")
    assert "the system must have libcudnn.so.9" in run("diagnose", "log", "--spec", "spec.yaml", "--json").out


@installs_here
@pytest.mark.slow
def test_init_keeps_an_installed_wheel(vendor, lock, run):
    link = vendor("2.8.0", "sm_90", tag=ANY)
    assert (lock(torch=link, python=PYTHON).code, run("sync").code) == (0, 0)
    assert link in run("init", "--from", ".venv", "--gpu", "H100", "-o", "-").out


@pytest.mark.parametrize("flags", [[], ["--gpu", "H100"]], ids=str)
def test_the_matrix_takes_no_wheel(run, flags):
    assert run("matrix", "--json", "--torch", f"https://example.org/torch-2.8.0-{ARM}.whl", *flags).codes == [
        "bad-value"
    ]
