"""What is taken from the host, and that the lock then keeps it."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import ROOT, Result

from resolver.findings import Refusal
from resolver.machine import host
from resolver.machine.host import nvidia

pytestmark = pytest.mark.slow

pytest_plugins = ["stand_ins"]

RUNNING = "{}.{}".format(*sys.version_info)


def test_auto_is_stored_and_kept(index, lock, smi):
    index.add_torch("2.8.0+cu126")
    index.add("a", "1")
    smi("echo 'NVIDIA GeForce GTX 1080 Ti, 535.104.05, 6.1'; echo 'NVIDIA Future, 535.104.05, 9.0'")
    target = lock(gpu="auto", platform="linux-64").json["target"]
    assert ([gpu["name"] for gpu in target["gpus"]], target["driver"]) == (["GTX 1080 Ti", "sm_90"], "535.104.05")
    smi("exit 9")
    assert lock("--check", gpu="auto", platform="linux-64").code == 0
    assert lock(gpu="auto", platform="linux-64", packages=["a"]).json["target"] == target


def test_auto_on_a_driver_that_cannot_tell_the_capability(run, smi):
    smi('case $1 in *compute_cap) echo "Field is not valid"; exit 2;; *) echo "Tesla K80, 470.82.01";; esac')
    assert run("explain", "--gpu", "auto", "--platform", "linux-64", "--json").json["chosen"]["variant"] == "cu118"


def test_auto_never_falls_back_to_the_cpu(run, smi):
    assert "not on the PATH" in run("explain", "--gpu", "auto", "--json").finding("no-gpu")
    smi("echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18")
    assert "version mismatch" in run("explain", "--gpu", "auto", "--json").finding("no-gpu")


def python(*words):
    done = subprocess.run([sys.executable, *words], cwd=ROOT, capture_output=True, text=True, check=False)
    return Result(done.returncode, done.stdout, done.stderr)


def explain_auto():
    return python("-m", "resolver", "explain", "--gpu", "auto", "--platform", "linux-64", "--json")


def test_nvml_comes_first(nvml, smi, monkeypatch):
    smi("echo 'NVIDIA H100, 580.65.06, 9.0'")
    assert explain_auto().json["chosen"]["variant"] == "cu118"
    told = "i = inventory(); print(i.ceiling, *(f'{g.capability} {g.driver} {g.uuid} {g.instances}' for g in i.gpus))"
    assert python("-c", f"from resolver.machine.host.nvidia import take_inventory as inventory; {told}").out == (
        "11.2 6.1 460.32.03 GPU-aaaa1111 () 8.0 460.32.03 GPU-aaaa2222 ('MIG-cccc3333',)\n"
    )
    monkeypatch.setenv("NVML_FAULT", "9")
    assert explain_auto().json["chosen"]["cuda"].startswith("13.")


@pytest.mark.parametrize(("fault", "told"), [("9", "Driver Not Loaded"), ("18", "old kernel module stayed loaded")])
def test_nvml_says_why_there_is_no_gpu(nvml, monkeypatch, fault, told):
    monkeypatch.setenv("NVML_FAULT", fault)
    assert told in explain_auto().finding("no-gpu")


def test_nvml_that_hangs_is_given_up(nvml, monkeypatch):
    monkeypatch.setenv("NVML_FAULT", "hang")
    assert (
        "NVML did not answer within 0.2 s"
        in python("-c", "from resolver.machine.host import nvml; nvml.query(0.2)").err
    )


THREE_GPUS = """case $1 in
  -L) echo 'GPU 0: Tesla T4 (UUID: GPU-aa11)'
      echo 'GPU 1: NVIDIA A100-SXM4-40GB (UUID: GPU-aa22)'
      echo '  MIG 3g.20gb     Device  0: (UUID: MIG-cc33)'
      echo 'GPU 2: NVIDIA L4 (UUID: GPU-bb44)';;
  --query*) printf '%s, 535.104.05, %s\\n' 'Tesla T4' 7.5 'NVIDIA A100-SXM4-40GB' 8.0 'NVIDIA L4' 8.9;;
  *) echo '| NVIDIA-SMI 535.104.05     Driver Version: 535.104.05   CUDA Version: 12.2     |';;
esac"""


@pytest.mark.parametrize(
    ("setting", "capabilities"),
    [
        ("2,0", "7.5 8.9"),
        ("0,2,-1,1", "7.5 8.9"),
        ("1,7,0", "8.0"),
        (" 1, 2", "8.0 8.9"),
        ("GPU-bb", "8.9"),
        ("GPU-aa11,GPU-aa", "7.5"),
        ("MIG-cc33", "8.0"),
        ("MIG-GPU-aa22/1/0", "8.0"),
        *((hiding, None) for hiding in ("", "-1", "3", "none", "GPU-aa", "NoDevFiles")),
    ],
)
def test_cuda_visible_devices(smi, monkeypatch, setting, capabilities):
    smi(THREE_GPUS)
    monkeypatch.setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", setting)
    if capabilities:
        assert " ".join(str(gpu.capability) for gpu in host.detect_gpus()) == capabilities
    else:
        with pytest.raises(Refusal, match=r"hides every GPU \(Tesla T4, "):
            host.detect_gpus()


def test_a_number_may_mean_any_of_unlike_gpus(smi, monkeypatch):
    smi(THREE_GPUS)
    monkeypatch.delenv("CUDA_DEVICE_ORDER", raising=False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert len(host.detect_gpus()) == 3
    assert str(nvidia.take_inventory().ceiling) == "12.2"


@pytest.mark.skipif(sys.platform != "linux", reason="WSL is Linux")
@pytest.mark.parametrize(("windows", "linux"), [("560.94", "560.28.03"), ("527.37", "520.61.05")])
def test_wsl_has_the_driver_of_windows(smi, monkeypatch, windows, linux):
    smi(f"echo 'NVIDIA GeForce RTX 3090, {windows}, 8.6'")
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(release="5.15.167.4-microsoft-standard-WSL2"))
    assert str(host.detect_gpus()[0].driver) == linux


def test_warns_where_this_host_has_the_gpu_and_an_older_driver(basic, lock, smi):
    smi("echo 'NVIDIA A100-SXM4-40GB, 470.82.01, 8.0'")
    assert "driver 470.82.01, and torch 2.8.0+cu128 needs 525.60.13" in lock(gpu="A100").finding("host-driver")
    assert lock(gpu="H100").codes == []


def test_warns_a_windows_host_of_a_linux_lock(run, monkeypatch):
    monkeypatch.setattr("resolver.machine.host.is_windows", lambda: True)
    assert "platform: win-64" in run("explain", "--gpu", "T4", "--json").finding("host-platform")
    assert "host-platform" not in run("explain", "--gpu", "T4", "--platform", "linux-64", "--json").codes


def test_where_python_comes_from(run, monkeypatch, tmp_path):
    def python(torch):
        return run("explain", "--gpu", "T4", "--torch", torch, "--json").json["python"]

    assert python("latest") == RUNNING
    assert python("1.12.1") == "3.10"
    (tmp_path / "conda-meta").mkdir()
    (tmp_path / "conda-meta/python-3.10.14-h955ad1f_1.json").touch()
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path))
    assert python("2.8.0") == "3.10"
    (tmp_path / "pyvenv.cfg").write_text("home = /usr/bin\nversion_info = 3.9.18\n")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path))
    assert python("2.8.0") == "3.9"
    (tmp_path / ".python-version").write_text("# pinned\n3.12.4\n")
    assert python("2.8.0") == "3.12.4"
    assert "python-changed" in run("explain", "--gpu", "T4", "--torch", "2.1.2", "--json").codes


def test_the_locks_python_stays_while_a_build_has_it(index, lock):
    for build in ("2.8.0+cu128", "2.15.0+cu132"):
        index.add_torch(build, tag="py3-none-linux_x86_64")
    Path(".python-version").write_text("3.10\n")
    lock(python=None)
    Path(".python-version").write_text("3.12\n")
    assert lock("--upgrade", python=None).json["target"]["python"] == "3.10"
    moved = lock(python=None, torch="2.15.0")
    assert moved.json["target"]["python"] == "3.12"
    assert "the existing lock has Python 3.10" in moved.finding("python-changed")
