"""Against the real PyPI. Opt in with `-m live`, or `-m heavy` for the 7 GB install."""

import copy
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from environments import evaluate

from resolver.matrix.loading import DATA, load_knowledge, read_data

EXAMPLE = ROOT / "examples/h100/spec.yaml"
TRAINING = "transformers datasets accelerate peft lightning wandb scikit-learn pandas matplotlib"


def environment(name):
    subprocess.run([sys.executable, "-m", "venv", name], check=True)
    return Path(name, "Scripts" if sys.platform == "win32" else "bin").absolute()


@pytest.mark.live
@pytest.mark.parametrize(
    ("torch", "packages", "ours"),
    [
        ("2.9.1", "torchvision torchaudio transformers", "torch==2.9.1 torchaudio==2.9.1"),
        ("2.9.1", "torchvision torchaudio", "torch==2.9.1 torchaudio==2.9.1"),
        ("2.9.1", f"torchvision torchaudio {TRAINING}", "torch==2.9.1 torchaudio==2.9.1"),
        (">=2.4", "vllm==0.11.0", ""),
    ],
)
def test_the_versions_are_uvs(lock, torch, packages, ours):
    result = lock(torch=torch, wheels="pypi", packages=packages.split())
    Path("in.txt").write_text("\n".join(f"{packages} {ours}".split()))
    target = ["--python-version", result.json["target"]["python"], "--python-platform", "x86_64-manylinux_2_28"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-header", "--no-annotate", "--no-cache", *target]
    theirs = subprocess.check_output([*command, "in.txt"], text=True).split()
    assert result.pins == dict(line.split("==") for line in theirs)


BOUND_TORCH = """
    autogluon-timeseries chai-lab chatterbox-tts colpali-engine executorch facenet-pytorch fairchem-core fastai
    lerobot llmcompressor lmdeploy marker-pdf pytorch-forecasting sglang stable-baselines3 surya-ocr unsloth vllm
    whisperx xformers
"""


@pytest.mark.live
@pytest.mark.parametrize("name", BOUND_TORCH.split())
def test_with_torch_open_a_package_gets_the_release_that_uv_gives(lock, name):
    result = lock(torch=None, python="3.12", glibc="2.35", wheels="pypi", packages=[name])
    target = ["--python-version", "3.12", "--python-platform", "x86_64-manylinux_2_35", "--no-build"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-header", "--no-annotate", *target, "-"]
    theirs = dict(line.split("==") for line in subprocess.check_output(command, input=name, text=True).split())
    if result.pins[name] != theirs[name]:
        assert re.search(rf"{name} \S+ is locked, because .*{theirs[name]}", result.finding("older-package"))


@pytest.mark.live
@pytest.mark.parametrize(
    ("torch", "packages", "pins"),
    [
        ("2.8.0", "hydra-core lightning", {"antlr4-python3-runtime": "4.9.3"}),
        ("2.8.0", "deepspeed fvcore iopath openai-whisper", {"fvcore": "0.1.5.post20221221"}),
        (">=2.4", "vllm==0.11.0", {"torch": "2.8.0"}),
        (
            "2.8.0",
            "xformers torchcodec onnxruntime-gpu",
            {"xformers": "0.0.32.post2", "torchcodec": "0.7.0", "onnxruntime-gpu": "1.26.0"},
        ),
    ],
)
def test_real_projects_lock(lock, run, torch, packages, pins):
    assert pins.items() <= lock(torch=torch, wheels="pypi", packages=packages.split()).pins.items()
    assert run("check", "--strict", *Path().glob("requirements*.txt")).code == 0


@pytest.mark.heavy
def test_a_source_release_is_synced_and_imported(lock, run):
    python = "{}.{}".format(*sys.version_info)
    assert lock(python=python, wheels="pypi", packages=["hydra-core", "lightning"]).code == 0
    assert run("sync", "spec.yaml").code == 0
    printed = evaluate("import antlr4, hydra, lightning, torch; print(torch.version.cuda)")
    shutil.rmtree(".venv")
    assert printed == "12.8"


@pytest.mark.live
def test_the_matrix_is_what_pypis_wheels_say():
    assert (
        subprocess.run(
            [sys.executable, ROOT / "scripts/update_matrix.py", "--check", "--all", "--wheels", "pypi"], check=False
        ).returncode
        == 0
    )


@pytest.mark.live
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_locks(source):
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()], cwd=ROOT, check=True
        )
    scripts = environment("tool")
    what = next(Path().glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([scripts / "pip", "install", "-q", what], check=True)
    shutil.copy(EXAMPLE, ".")
    subprocess.run([scripts / "envresolve", "lock", "spec.yaml"], check=True)
    assert "torchaudio==2.9.1 " in Path("requirements.txt").read_text()


@pytest.mark.heavy
def test_the_first_example_installs_and_imports(run):
    assert run("lock", EXAMPLE, "--out", ".").code == 0
    scripts = environment("env")
    subprocess.run(
        [scripts / "pip", "install", "-q", "--no-cache-dir", "--require-hashes", "-r", "requirements.txt"], check=True
    )
    code = "import torch, torchvision, torchaudio, transformers; print(torch.version.cuda)"
    printed = subprocess.check_output([scripts / "python", "-c", code], text=True)
    shutil.rmtree("env")
    assert printed == "12.8\n"


@pytest.mark.live
def test_the_script_restores_the_two_newest_releases_byte_for_byte(tmp_path):
    whole = (DATA / "compat_matrix.yaml").read_text()
    starts = [match.start() for match in re.finditer(r"^  - torch: .*\n    released:", whole, re.MULTILINE)]
    path = tmp_path / "compat_matrix.yaml"
    path.write_text(whole[: starts[-2]] + whole[whole.index("\npypi_companions:") :])
    assert len(path.read_text()) < len(whole) - 2000
    subprocess.run([sys.executable, ROOT / "scripts/update_matrix.py", path], check=True, timeout=60)
    assert path.read_text() == whole


@pytest.mark.live
def test_latest_locks_alike_with_a_matrix_that_is_two_releases_old(lock, monkeypatch, tmp_path):
    keys = {"torch": "latest", "wheels": "pypi", "packages": ["torchvision", "torchaudio"]}
    expected = lock(**keys).json
    Path("spec.lock.json").unlink()
    document = copy.deepcopy(read_data(DATA / "compat_matrix.yaml"))
    gone = [document["pypi_builds"].pop() for _ in range(2)]
    releases, day = {row["torch"] for row in gone}, gone[-1]["released"]
    document["index_builds"] = [row for row in document["index_builds"] if releases.isdisjoint(row["torch"])]
    for rows in document["pypi_companions"].values():
        rows[:] = [row for row in rows if row["released"] < day]
    folder = Path(shutil.copytree(DATA, tmp_path / "data"))
    (folder / "compat_matrix.yaml").write_text(json.dumps(document))
    monkeypatch.setattr("resolver.matrix.loading.DATA", folder)
    found = lock(**keys).json
    assert found["build"]["torch"] not in map(str, load_knowledge().matrix.releases)
    assert (found["build"], found["packages"]) == (expected["build"], expected["packages"])
