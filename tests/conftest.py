import json
import os
import socket
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from channel import Channel
from hypothesis import HealthCheck, is_hypothesis_test, settings
from loopback import Index
from team import TARGETS, publish_torch, write_spec

from resolver.cli import main
from resolver.matrix.loading import DATA, load_knowledge
from resolver.net.workers import THREAD_NAME

ROOT = Path(__file__).parents[1]
# Windows has no `signal.SIGKILL`, and must still be able to collect the tests that it skips.
SIGKILL = 9

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = ["locked_project", "matrix_page"]


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the property tests, and those marked slow")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        items[:] = [item for item in items if not (item.get_closest_marker("slow") or is_hypothesis_test(item.obj))]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def finding(self, code):
        """The message and hint of the findings with this code; there must be one."""
        found = [f"{each['message']}\n{each['hint']}" for each in self.json["findings"] if each["code"] == code]
        assert found, self.out
        return "\n".join(found)

    @property
    def codes(self):
        return [each["code"] for each in self.json["findings"]]

    @property
    def pins(self):
        assert self.code == 0, self.out + self.err
        return {each["name"]: each["version"] for each in self.json["packages"]}


@pytest.fixture(scope="session")
def known():
    return load_knowledge(DATA)


@pytest.fixture(scope="session")
def closed_port():
    """An address that refuses connections for as long as the tests run."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@cache
def has_nvidia_smi(folder):
    return any(Path(folder).glob("nvidia-smi*"))


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch, closed_port):
    """No test sees the machine's settings, cache or GPU, and none can reach PyTorch's index."""
    if not any(map(request.node.get_closest_marker, ("live", "heavy", "image"))):
        for name in list(os.environ):
            if name.startswith(("PIP_", "UV_")) or name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"{closed_port}/conda")
        monkeypatch.setenv("ENVRESOLVE_INDEX_URL", f"{closed_port}/simple")
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "CONDARC", "MAMBARC", "MAMBA_CHANNEL_ALIAS"):
        monkeypatch.delenv(name, raising=False)
    if not request.node.get_closest_marker("gpu"):
        folders = [folder for folder in os.get_exec_path() if not has_nvidia_smi(folder)]
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
        monkeypatch.setenv("ENVRESOLVE_NO_NVML", "1")
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    # On Windows, every lock for Linux would carry one more warning.
    monkeypatch.setattr("resolver.machine.host.is_windows", lambda: False)
    monkeypatch.setenv("ENVRESOLVE_TORCH_INDEX_URL", f"{closed_port}/whl")
    for host in ("GITHUB", "PYG", "OPENMMLAB"):
        monkeypatch.setenv(f"ENVRESOLVE_{host}_URL", closed_port)
    for name in ("ENVRESOLVE_MATRIX", "ENVRESOLVE_LOGINS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ENVRESOLVE_DATA_DIR", str(tmp_path / "data-folder"))
    monkeypatch.setenv("ENVRESOLVE_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def index(isolated, monkeypatch):
    served = Index()
    monkeypatch.setenv("ENVRESOLVE_INDEX_URL", f"{served.url}/simple")
    monkeypatch.setenv("ENVRESOLVE_TORCH_INDEX_URL", f"{served.url}/whl")
    yield served
    served.close()


@pytest.fixture
def run(capfd):
    """Also waits for the command's last guesses, which would otherwise reach a server in the test's next step."""

    def command(*words):
        before = set(threading.enumerate())
        code = main([str(word) for word in words])
        for thread in set(threading.enumerate()) - before:
            # One that is only now starting finds its work given up.
            if thread.name == THREAD_NAME and thread.is_alive():
                thread.join(60)
                assert not thread.is_alive()
        return Result(code, *capfd.readouterr())

    return command


@pytest.fixture
def lock(run):
    """Write spec.yaml, with torch 2.8.0 on an H100 and Python 3.11 unless told otherwise, and lock it."""

    def command(*flags, **keys):
        keys = {"torch": "2.8.0", "gpu": "H100", "python": "3.11", **keys}
        lines = [f"{key.replace('_', '-')}: {json.dumps(value)}\n" for key, value in keys.items() if value is not None]
        Path("spec.yaml").write_text("".join(lines))
        return run("lock", "spec.yaml", "--json", *flags)

    return command


@pytest.fixture
def basic(index):
    """An index that has the default spec's torch."""
    index.add_torch("2.8.0+cu128")
    return index


@pytest.fixture
def team(index, run):
    """Write spec.yaml with targets, by default four, and lock it."""
    publish_torch(index, "2.8.0")

    def command(*flags, targets=TARGETS, **keys):
        write_spec(targets, **keys)
        return run("lock", "--json", *flags)

    return command


@pytest.fixture
def saved_page():
    path = ROOT.parent / "shared" / "data" / "torch-index-2025-07-09.html"
    if not path.exists():
        pytest.skip("the saved page of PyTorch's index is not in ../shared/data")
    return path.read_bytes()


@pytest.fixture
def forge(index, monkeypatch, tmp_path):
    """conda-forge, mirrored on the loopback index, with Python 3.11 and torch 2.8.0 for the CPU and CUDA 12.9."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"{index.url}/conda")
    channel = Channel(index)
    channel.add_python("3.11.9")
    channel.add_torch("2.8.0", "cpu")
    channel.add_torch("2.8.0", "cuda129")
    return channel
