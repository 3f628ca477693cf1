"""What is timed against what."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.generated import WORLDS, make_uv_lock
from benchmarks.pairs import Case, Job

BIN = Path(sys.executable).parent
OURS = str(BIN / "envresolve")
LOCK = [OURS, "lock", "spec.yaml"]
UV = [str(BIN / "uv"), "pip", "compile", "in.txt", "--generate-hashes", "--no-config", "--python", sys.executable]
BARE = Job([sys.executable, "-c", "pass"])

_MORE = ["transformers", "datasets", "accelerate", "peft", "lightning", "wandb", "scikit-learn", "pandas", "matplotlib"]
# uv is given the companions' versions, which it would otherwise get wrong.
_FAMILY = ["torch==2.9.1", "torchvision==0.24.1", "torchaudio==2.9.1"]
#: Each set's torch, our packages, uv's, and the goal.
SETS = {
    "S": ("2.9.1", ["torchvision", "torchaudio"], _FAMILY, 0.9),
    "M": ("2.9.1", ["torchvision", "torchaudio", *_MORE], [*_FAMILY, *_MORE], 0.9),
    "L": ("2.8.0", ["vllm==0.11.0"], ["vllm==0.11.0"], 0.9),
}
_LIVE_GOAL = 1.5
# With torch open, each of these rules out newer releases of torch, and of the packages that follow it.
_BACKTRACKING = ["whisperx", "transformers", "datasets", "numpy"]
_OWN_CACHE = {"ENVRESOLVE_CACHE_DIR": "{folder}/cache"}
_TEAM = Path(__file__).parents[2] / "examples" / "team" / "spec.yaml"
_TARGETS = {
    "cluster": {"gpu": "H100"},
    "desk": {"gpu": "cpu", "platform": "win-64"},
    "laptop": {"gpu": "mps"},
    "ci": {"gpu": "cpu", "platform": "linux-aarch64"},
}


def cases(server: str | None) -> Iterator[Case]:
    """With no `server`, the tools use the real index and channel."""
    jobs = {name: _pip_jobs(*SETS[name][:3], server and f"{server}/simple") for name in SETS}
    for name, (ours, theirs) in jobs.items():
        yield Case(f"cold {name}", ours, "uv", theirs, SETS[name][3] if server else _LIVE_GOAL)
    ours, theirs = _pip_jobs("latest", _BACKTRACKING, _BACKTRACKING, server and f"{server}/simple")
    yield Case("cold backtracking", ours, "uv", theirs)
    index = {"ENVRESOLVE_INDEX_URL": f"{server}/simple"} if server else {}
    four = _lock({"torch": SETS["M"][0], "packages": SETS["M"][1], "targets": _TARGETS}, **index)
    yield Case("cold M, four targets", four, "one target", jobs["M"][0], 2)
    command = [OURS, "run", "--", "python", "-c", "pass"]
    running = Job(command, {"spec.yaml": _TEAM.read_text()}, [LOCK, command], _OWN_CACHE)
    yield Case("run", running, "bare Python", BARE, 21, keeps_folder=True)
    yield _first_sync_case()
    if server:
        yield from _world_cases(server)
    ours, theirs = jobs["M"]
    offline = replace(theirs, command=[*theirs.command, "--offline"], before=[theirs.command])
    forget = ["rm", "spec.lock.json", "requirements.txt"]
    yield Case("warm M", replace(ours, command=[*LOCK, "--offline"], before=[LOCK, forget]), "uv --offline", offline, 7)
    emptied = [LOCK, [OURS, "cache", "clean"]]
    yield Case("unchanged lock M", replace(ours, before=emptied), "uv --offline", offline)
    yield Case("lock --check M", replace(ours, command=[*LOCK, "--check"], before=emptied), "uv --offline", offline, 3)
    if micromamba := shutil.which("micromamba"):
        yield from _conda_cases(micromamba, server)
    yield from _start_up_cases()
    if server:
        small, large = (_generated(server, count) for count in (100, 1000))
        yield Case("generated 1,000", large, "generated 100", small, 12)
    if prefix := os.environ.get("ENVRESOLVE_TEST_TORCH"):
        importing = Job([f"{prefix}/bin/python", "-c", "import torch"])
        yield Case(
            "verify --no-gpu", Job([OURS, "verify", "--no-gpu", "--prefix", prefix]), "import torch", importing, 10
        )


def _lock(keys: dict[str, object], **settings: str) -> Job:
    spec = {"gpu": "H100", "python": "3.11", "wheels": "pypi", **keys}
    text = "".join(f"{key}: {json.dumps(value)}\n" for key, value in spec.items())
    return Job(LOCK, {"spec.yaml": text}, settings={**_OWN_CACHE, **settings})


def _pip_jobs(torch: str, packages: list[str], for_uv: list[str], url: str | None) -> tuple[Job, Job]:
    index = dict.fromkeys(("ENVRESOLVE_INDEX_URL", "UV_DEFAULT_INDEX"), url) if url else {}
    uv = [*UV, "--python-version", "3.11", "--python-platform", "x86_64-manylinux_2_28", "--cache-dir", "cache"]
    return _lock({"torch": torch, "packages": packages}, **index), Job(uv, {"in.txt": "\n".join(for_uv)}, (), index)


def _first_sync_case() -> Case:
    """Both sides download from the real index, as a recording of these files would take gigabytes."""
    locking = _lock({"torch": SETS["S"][0], "packages": SETS["S"][1]}, UV_CACHE_DIR="{folder}/uv")
    uv = [str(BIN / "uv"), "--no-config"]
    ours = replace(locking, command=[OURS, "sync", "--installer", "uv"], before=[LOCK])
    theirs = replace(
        locking,
        command=[*uv, "pip", "sync", "--python", ".venv", "--require-hashes", "requirements.txt"],
        before=[LOCK, [*uv, "venv", "--python", sys.executable]],
    )
    return Case("first sync S", ours, "uv pip sync", theirs, 1.2)


def _world_cases(server: str) -> Iterator[Case]:
    for path in sorted(WORLDS.glob("large-*.json")):
        world = json.loads(path.read_text())
        jobs = _pip_jobs("2.9.1", world["root"], ["torch", *world["root"]], f"{server}/worlds/{path.stem}")
        ours, theirs = (replace(job, exit_code=0 if world["solvable"] else 1) for job in jobs)
        yield Case(f"world {path.stem}", ours, "uv", theirs, 8)


def _generated(server: str, count: int) -> Job:
    return _lock({"torch": "2.9.1", "packages": ["p0"]}, ENVRESOLVE_INDEX_URL=f"{server}/generated/{count}")


def _conda_cases(micromamba: str, server: str | None) -> Iterator[Case]:
    channel, packages = f"{server}/conda/conda-forge" if server else "conda-forge", ["numpy", "pandas", "scikit-learn"]
    ours = _lock({"prefer": "conda", "torch": "2.10.0", "python": "3.13", "channels": [channel], "packages": packages})
    wanted = ["python=3.13", "pytorch=2.10.0=cuda129*", "cuda-version=12.9", *packages]
    virtual = {
        "subdirs": {"linux-64": {"packages": {"__cuda": "12.9", "__glibc": "2.28", "__unix": "0", "__linux": "4.18"}}}
    }
    files = {
        "environment.yml": json.dumps({"channels": [channel, "nodefaults"], "dependencies": wanted}),
        "virtual-packages.yml": json.dumps(virtual),
        # conda-lock would otherwise download its name mapping, which this environment does not need.
        "names.yaml": "{}",
    }
    settings = {
        "MAMBA_ROOT_PREFIX": "{folder}/mamba",
        "XDG_CACHE_HOME": "{folder}/cache",
        "CONDA_OVERRIDE_CUDA": "12.9",
    }
    flags = ["-p", "linux-64", "--conda", micromamba, "--pypi_to_conda_lookup_file", "file://names.yaml"]
    yield Case(
        "cold conda", ours, "conda-lock", Job([str(BIN / "conda-lock"), "lock", *flags], files, (), settings), 0.5
    )
    solve = [micromamba, "create", "--dry-run", "-n", "x", "-f", "environment.yml"]
    yield Case("cold conda", ours, "micromamba", Job(solve, files, (), settings))


def _start_up_cases() -> Iterator[Case]:
    requirements = "--extra-index-url https://download.pytorch.org/whl/cu126\ntorch==2.8.0+cu126\ntorchvision==0.23.0+cu126\nnumpy>=1.26\n"
    conda = "channels:\n  - conda-forge\ndependencies:\n  - python=3.11\n  - pytorch=2.8.0=cuda129*\n  - numpy\n"
    check = [OURS, "check", "--gpu", "A100"]
    one = Job([*check, "requirements.txt"], {"requirements.txt": requirements})
    yield Case("check requirements.txt", one, "bare Python", BARE, 12)
    yield Case(
        "check environment.yml", Job([*check, "environment.yml"], {"environment.yml": conda}), "bare Python", BARE, 12
    )
    many = {f"requirements-{number}.txt": requirements for number in range(100)}
    yield Case("check 100 files", Job([*check, *many], many), "check of one", one, 5)
    yield Case("check uv.lock", Job([*check, "uv.lock"], {"uv.lock": make_uv_lock(500)}), "check of one", one, 2)
    yield Case("explain", Job([OURS, "explain", "--gpu", "V100", "--driver", "535"]), "bare Python", BARE, 12)
