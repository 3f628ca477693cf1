"""The real probe on a real torch, sound and with injected faults."""

import json
import os
import select
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from conftest import ROOT, Result
from reports import having
from stand_ins import shared_library

from resolver.findings import Refusal
from resolver.lock import read_lock
from resolver.machine import host
from resolver.probe.judge import TOLERANCE
from resolver.probe.runner import Runner
from resolver.writers.image.probe import render_files

pytestmark = pytest.mark.slow

pytest_plugins = ["real_torch"]
posix = pytest.mark.skipif(os.name == "nt", reason="the fault is a POSIX signal")


def unpacked(folder="kit"):
    for name, text in render_files(read_lock(Path("spec.lock.json"))).items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, "ascii")
    return folder


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=600)
    return Result(done.returncode, done.stdout, done.stderr)


def test_a_sound_torch(run, torch_env):
    result = run("verify", "--prefix", torch_env.path, "--no-gpu", "--json")
    is_shm_small = sys.platform == "linux" and shutil.disk_usage("/dev/shm").free < 10**9
    assert (result.code, result.codes) == (0, ["small-shm"] if is_shm_small else []), result.out
    kernels = {f"{name} cpu" for name in ("arithmetic", "matmul", "convolution", "fft", "attention", "worker")}
    assert {"build", "all-reduce", *kernels} <= set(having("passed", result))


def test_a_wrong_version_wrong_numbers_and_a_dead_rank_in_an_image(torch_env, spoil, basic, lock):
    lock(torch="2.8.0")
    spoil("""
        torch.__version__ = "2.7.77"
        import multiprocessing, torch.distributed
        if multiprocessing.parent_process():
            os._exit(5)
        real = torch.nn.functional.conv2d
        # Right forward, and 2% off backward, in float32 alone.
        def conv2d(images, weights, **rest):
            if weights.dtype == torch.float32:
                weights.register_hook(lambda slope: slope * 1.02)
            return real(images, weights, **rest)
        torch.nn.functional.conv2d = conv2d
        torch.bmm = lambda a, b: torch.zeros_like(a)
        reduce = torch.distributed.all_reduce
        torch.distributed.all_reduce = lambda each: os._exit(7) if torch.distributed.get_rank() else reduce(each)
    """)
    result = output_of(torch_env.executable, unpacked(), "--no-gpu", "--json", "--junit", "report.xml")
    assert result.code == 1
    assert "torch is 2.7.77+" in result.finding("wrong-build")
    assert "matmul on cpu: the float32 result has NaN, infinity, zeros" in result.finding("wrong-result")
    assert "convolution on cpu: the float32 result is off by 0.02 " in result.finding("wrong-result")
    assert "all-reduce: rank 1: the process ended with exit code 7" in result.finding("crash")
    assert "the spawned worker died with exit code 5" in result.finding("exception")
    assert {"fft cpu", "attention cpu"} < set(having("passed", result))
    assert 'type="wrong-build"' in Path("report.xml").read_text()


@posix
def test_a_crash_at_import(run, torch_env, spoil):
    spoil(before="os.kill(os.getpid(), signal.SIGSEGV)")
    result = run("verify", "--prefix", torch_env.path, "--json")
    assert (result.code, having("failed", result), having("passed", result)) == (1, ["build"], ["files", "binaries"])
    assert "build: the process was killed by SIGSEGV, at " in result.finding("crash")


def test_a_hang_in_native_code_is_placed(run, torch_env, spoil):
    spoil(before="__import__('re').match('(a*)*b', 'a' * 99)")
    result = run("verify", "--prefix", torch_env.path, "--json", "--timeout", "1")
    assert (result.code, having("failed", result)) == (1, ["build"])
    assert "build: no answer within 1 s, at " in result.finding("hang")


def test_tf32_is_within_the_tolerance(torch_env, spoil):
    """A GPU may cut float32 inputs to 10 bits, which must not count as a wrong result."""
    spoil("""
        def cut(each):
            if each.dtype != torch.float32:
                return each
            return each + ((each.detach().view(torch.int32) & -8192).view(torch.float32) - each.detach())
        for owner, name in ((torch, "matmul"), (torch.nn.functional, "conv2d")):
            setattr(owner, name, lambda a, b, real=getattr(owner, name), **rest: real(cut(a), cut(b), **rest))
    """)
    with closing(Runner(torch_env.executable)) as runner:
        for stage in ("matmul", "convolution"):
            off = runner.ask("probe", stage, 120, device="cpu", dtypes=["float32"])["errors"]["float32"]
            assert 1e-4 < off < TOLERANCE["float32"] / 3
        for stage in ("matmul", "attention"):
            off = runner.ask("probe", stage, 120, device="cpu", dtypes=["bfloat16"])["errors"]["bfloat16"]
            assert 1e-3 < off < TOLERANCE["bfloat16"] / 3


@pytest.fixture
def bare(monkeypatch):
    """The site-packages of a real environment with nothing in it."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", ".venv"], check=True)
    return next(Path(".venv").absolute().glob("[Ll]ib/**/site-packages"))


def test_the_path_that_shadows_a_library_is_named(run, bare, monkeypatch, tmp_path):
    name = "libnvJitLink.so.12"
    shared_library("void __nvJitLinkComplete_12_4(void) {}", bare / "nvidia/nvjitlink/lib" / name)
    other = shared_library("", tmp_path / "cuda 12.1/lib64" / f"{name}.1.105")
    other.with_name(name).symlink_to(other)
    (bare / "torch.py").write_text(f"import ctypes\nprint('noise')\nctypes.CDLL('{name}').__nvJitLinkComplete_12_4")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(other.parent))
    result = run("verify", "--json")
    assert "known issue nvjitlink-shadowed" in result.finding("exception")
    assert f"{other} is loaded in place of {bare}/nvidia/nvjitlink/lib/{name}" in result.finding("shadowed")
    assert f"Take {other.parent} out of LD_LIBRARY_PATH." in result.finding("shadowed")


@posix
def test_a_probe_ends_with_its_runner(bare):
    os.mkfifo("alive")
    (bare / "torch.py").write_text("import time\nheld = open('alive', 'w')\ntime.sleep(60)")
    command = [sys.executable, "-m", "resolver", "verify"]
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(ROOT)}) as runner:
        held = os.open("alive", os.O_RDONLY)
        runner.kill()
    assert select.select([held], [], [], 20)[0]
    os.close(held)


def test_an_image_needs_only_python_38(basic, lock, monkeypatch):
    found = [shutil.which("python3.8"), *Path.home().glob(".pyenv/versions/3.8.*/bin/python")]
    python = next((each for each in found if each and output_of(each, "-V").code == 0), None)
    if python is None:
        pytest.skip("there is no Python 3.8")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    lock()
    subprocess.run([python, "-m", "venv", "--without-pip", "old"], check=True)
    result = output_of(Path("old/bin/python").absolute(), unpacked())
    assert result.code == 1
    assert result.out.endswith("\nNot verified: 1 failed, 12 skipped.\n")
    assert "Likely cause: torch is not installed" in result.err
    assert output_of(python, "kit", "--distributed").code == 2


@pytest.mark.gpu
def test_on_this_machines_gpus(run, torch_env):
    try:
        gpus = host.detect_gpus()
    except Refusal as refusal:
        pytest.skip(str(refusal))
    if output_of(torch_env.executable, "-c", "import torch; assert torch.version.cuda").code:
        pytest.skip("ENVRESOLVE_TEST_TORCH is not a CUDA build")
    result = run("verify", "--prefix", torch_env.path, "--json", "--compile")
    assert (result.code, result.json["gpu_verified"]) == (0, True), result.out
    assert {each["capability"] for each in result.json["devices"]} <= {str(gpu.capability) for gpu in gpus}


@pytest.mark.heavy
def test_a_real_cuda_lock_passes_until_torchaudio_is_replaced(run, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    spec = {"torch": "2.9.1", "gpu": "H100", "wheels": "pypi", "packages": ["torchvision", "torchaudio"]}
    Path("spec.yaml").write_text(json.dumps(spec))
    try:
        assert run("lock", "spec.yaml").code == 0
        assert run("sync", "spec.yaml", "--cache-dir", "cache").code == 0
        assert run("sync", "spec.yaml").out == ".venv is equal to the lock.\n"
        sound = run("verify", "spec.yaml", "--no-gpu", "--json")
        assert sound.code == 0, sound.out
        assert having("skipped", sound) == ["gpu", "compile cpu", "triton kernel", "extensions", "host"]

        install = ["pip", "install", "--python", ".venv", "--no-cache", "--no-deps", "torchaudio==2.11.0"]
        subprocess.run([sys.executable, "-m", "uv", *install], check=True)
        spoilt = run("verify", "spec.yaml", "--no-gpu", "--json")
        assert (spoilt.code, having("failed", spoilt)) == (1, ["packages", "import torchaudio", "companions"])
        assert "torchaudio is 2.11.0, and the lock has 2.9.1" in spoilt.finding("wrong-version")
        unlocked = run("verify", "--no-gpu", "--json")
        assert "torchaudio 2.11.0 is not a release for torch 2.9.1" in unlocked.finding("wrong-companion")
    finally:
        for folder in (".venv", "cache"):
            shutil.rmtree(folder, ignore_errors=True)


def test_a_package_that_hides_the_environments_own(run, torch_env, tmp_path, monkeypatch):
    record = tmp_path / "other" / "fsspec-0.1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: fsspec\nVersion: 0.1\n")
    monkeypatch.setenv("PYTHONPATH", str(record.parent))
    result = run("verify", "--prefix", torch_env.path, "--no-gpu", "--json")
    assert f"fsspec 0.1 is imported from {record.parent}, and hides" in result.finding("outside")


def test_an_all_reduce_that_is_off_by_one_in_one_place(run, torch_env, spoil):
    """Within any tolerance that suits floats, as a lost rank is in a large job."""
    spoil("""
        import torch.distributed
        reduce = torch.distributed.all_reduce
        def all_reduce(total):
            reduce(total)
            total[12345] += 0.001
        torch.distributed.all_reduce = all_reduce
    """)
    result = run("verify", "--prefix", torch_env.path, "--no-gpu", "--json")
    assert (result.code, having("failed", result)) == (1, ["all-reduce"])


def add_package(site, name, files):
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)
    record = site / f"{name.replace('-', '_')}-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    (record / "RECORD").write_text("".join(f"{path},,\n" for path in files))


@posix
def test_each_named_package_is_imported_by_its_real_module_in_a_process_of_its_own(run, torch_env, monkeypatch):
    site = Path("site").absolute()
    packages = {
        "aborts": {"aborts.py": "import os; os.abort()"},
        "a-spoiler": {"a_spoiler.py": "import sys; sys.spoilt = True"},
        "other-name": {
            "unlike/__init__.py": "import sys; assert not hasattr(sys, 'spoilt')",
            "tests/__init__.py": "1/0",
        },
        "spaced": {"space/inner/__init__.py": "raise ValueError('the inner one')", "_private.py": ""},
        "needs-driver": {"needs_driver.py": "raise OSError('libcuda.so.1: cannot open shared object file')"},
        "only-a-program": {"bin/program": ""},
        "unnamed": {"unnamed.py": "1/0"},
    }
    for name, files in packages.items():
        add_package(site, name, files)
    monkeypatch.setenv("PYTHONPATH", str(site))
    Path("spec.yaml").write_text(json.dumps({"gpu": "cpu", "packages": [*packages][:-1]}))
    result = run("verify", "spec.yaml", "--prefix", torch_env.path, "--no-gpu", "--json")
    imports = {each["name"][7:]: each["status"] for each in result.json["stages"] if each["name"][:7] == "import "}
    assert imports == {
        "a-spoiler": "passed",
        "aborts": "failed",
        "needs-driver": "skipped",
        "only-a-program": "skipped",
        "other-name": "passed",
        "spaced": "failed",
    }
    assert "import aborts: the process was killed by SIGABRT" in result.finding("crash")
    assert "ValueError: the inner one" in result.finding("exception")


@posix
def test_a_real_library_that_cannot_load(run, torch_env, monkeypatch, tmp_path):
    site, elsewhere = Path("site").absolute(), tmp_path / "vendor"
    needed = shared_library("int f(void) { return 1; }", elsewhere / "libvendor.so")
    for name, flags in (("lost", []), ("led", [f"-Wl,-rpath,{elsewhere}"])):
        loader = "import ctypes; ctypes.CDLL(__path__[0] + '/_C.so')"
        add_package(site, name, {f"{name}/__init__.py": loader, f"{name}/_C.so": ""})
        source = "int f(void); int g(void) { return f(); }"
        shared_library(source, site / name / "_C.so", f"-L{needed.parent}", "-lvendor", *flags)
    monkeypatch.setenv("PYTHONPATH", str(site))
    result = run("verify", "--prefix", torch_env.path, "--no-gpu", "--json")
    assert having("failed", result) == ["import lost", "binaries"]
    assert "lost 1.0 cannot load lost/_C.so: nothing here has libvendor.so" in result.finding("unresolved-library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(elsewhere))
    assert run("verify", "--prefix", torch_env.path, "--no-gpu").code == 0


@pytest.mark.parametrize(
    ("function", "module"), [("run_xformers", "xformers/ops.py"), ("run_flash_attn", "flash_attn.py")]
)
def test_the_reference_for_attention_kernels_is_torchs_own(torch_env, monkeypatch, function, module):
    """These packages need a GPU, so torch's attention stands in, in their layout of batch, tokens, heads."""
    source = """import torch
def flash_attn_func(*qkv):
    return torch.nn.functional.scaled_dot_product_attention(*(each.transpose(1, 2) for each in qkv)).transpose(1, 2)
memory_efficient_attention = flash_attn_func
"""
    add_package(Path("site"), "stand-in", {module: source})
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()))
    with closing(Runner(torch_env.executable)) as runner:
        off = runner.ask("probe", "package_kernel", 120, name=function, device="cpu")["errors"]["float16"]
    assert 0 < off < TOLERANCE["float16"] / 3


@pytest.mark.heavy
def test_the_kernels_of_real_packages_on_the_cpu(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    subprocess.run([sys.executable, "-m", "venv", ".venv"], check=True)
    names = ["torch==2.13.0", "bitsandbytes", "onnxruntime", "jax", "triton"]
    try:
        subprocess.run([".venv/bin/pip", "install", "-q", "--only-binary=:all:", "--no-cache-dir", *names], check=True)
        with closing(Runner(str(Path(".venv/bin/python").absolute()))) as runner:
            for name in names[1:]:
                facts = runner.ask(name, "package_kernel", 300, name=f"run_{name}", device="cpu")
                [(dtype, off)] = facts["errors"].items()
                assert off < TOLERANCE[dtype] / 3, name
    finally:
        shutil.rmtree(".venv")
