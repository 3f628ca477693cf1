"""`check` on a folder and on stdin."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from checking import told, write
from conftest import ROOT
from ruamel.yaml import YAML

from resolver import api
from resolver.readers import kinds

BAD = "torch==2.8.0\ntorchvision==0.21.0\n"


def list_checked(run, *words):
    return [each["file"] for each in run("check", "--json", *words).json["files"]]


@pytest.mark.slow
def test_a_folder_has_the_files_that_git_does_not_ignore(run):
    subprocess.run(["git", "init", "-q"], check=True)
    write(".gitignore", "/build/\n*.old.txt\n!keep.old.txt\nlogs\n**/deep/*.txt\n!\nbad\\\n")
    write("a/.gitignore", "r.txt\n!x.old.txt\n")
    write(".git/info/exclude", "mine.txt")
    for name in ("r", "mine", "x.old", "keep.old"):
        for folder in (".", "a", "a/b", "build", "a/build", "logs", "a/deep", ".github"):
            write(f"{folder}/{name}.txt", BAD)
    listed = subprocess.run(
        ["git", "ls-files", "-o", "--exclude-standard", "*.txt"], capture_output=True, text=True, check=True
    )
    assert sorted(list_checked(run, ".")) == listed.stdout.split()
    assert sorted(list_checked(run, "a")) == [name for name in listed.stdout.split() if name.startswith("a/")]
    assert list_checked(run, "build/r.txt") == ["build/r.txt"]


def test_installed_packages_links_and_other_files_are_passed_over(run):
    for name in ("env/lib/r.txt", "conda/r.txt", "node_modules/a/r.txt", "src/r.txt"):
        write(name, BAD)
    write("env/pyvenv.cfg", "")
    write("conda/conda-meta/history", "")
    write("notes.txt", "We like torch a lot.")
    Path("data.txt").write_bytes(b"\0\1")
    Path("loop").symlink_to(".")
    Path("gone.txt").symlink_to("nowhere")
    result = run("check", ".", "src/r.txt", "--json")
    assert told(result) == "error:companion-mismatch@2" and list_checked(run, ".") == ["src/r.txt"]
    assert list(api.check(".").builds) == ["src/r.txt"]
    assert "no file with torch" in run("check", "node_modules/a/../../conda/conda-meta").out


def test_a_folders_gpu_is_that_of_a_whole_repository(run):
    write("requirements-cpu.txt", "--extra-index-url WHL/cpu\ntorch==2.8.0+cpu")
    write("docs/macOS.md", "`pip install torch==2.1.0`")
    write("run_cpu_tests.sh", "pip install -r requirements-cpu.txt")
    assert told(run("check", ".", "--gpu", "RTX 5090", "--json")) == ""
    write("docs/install.md", "`pip install torch==2.1.0`")
    assert told(run("check", ".", "--gpu", "RTX 5090", "--json")) == "error:gpu-arch@1"


def test_an_index_that_the_manual_gives_is_not_missing(run):
    write("requirements.txt", "torch==2.8.0+cu126")
    assert told(run("check", ".", "--json")) == "warning:missing-index@1"
    write("README.md", "`pip install -r requirements.txt --extra-index-url WHL/cu126`")
    assert told(run("check", ".", "--json")) == ""
    write("README.md", "`pip install -r requirements.txt`")
    assert told(run("check", ".", "--json")) == "warning:missing-index@1"
    write("install.sh", "pip install -r requirements.txt")
    assert told(run("check", "install.sh", "--json")) == "error:missing-index@1"


@pytest.mark.slow
@pytest.mark.parametrize(
    "text", [BAD, "pip install torch==2.8.0 \\\n torchvision==0.21.0", "gpu: GTX 1080 Ti\ntorch: 2.8.0+cu128"]
)
def test_stdin_is_read_and_never_fixed(text):
    command = [sys.executable, "-m", "resolver", "check", "-", "--fix"]
    done = subprocess.run(command, input=text.encode("utf-16"), capture_output=True, check=False)
    assert done.returncode == 1 and done.stdout.startswith(b"<stdin>:2: error"), done
    assert not Path("<stdin>").exists()


def test_the_hook_gets_what_a_folder_is_searched_for():
    hook = YAML().load(ROOT / ".pre-commit-hooks.yaml")[0]
    assert hook["files"] == kinds.CANDIDATES
    names = "uv.lock a/poetry.lock pixi.lock setup.py a/setup.cfg a.sh a.sbatch a.slurm a.ipynb README.md ci.yml"
    assert all(re.search(hook["files"], name) for name in names.split())
    assert not re.search(hook["files"], "my_setup.py")


ARM = "platform_machine == 'aarch64'"


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("requirements.txt", "vllm<=0.6.3", ""),
        ("requirements.txt", "torch==2.10.0\ntorchaudio==2.10.0\n    # via vllm", ""),
        (
            "requirements.txt",
            "--extra-index-url https://example.org/cuda-12/simple\ntorch==2.3.1\nonnxruntime-gpu==1.18.0",
            "",
        ),
        ("requirements.txt", "--extra-index-url https://example.org/intel/xpu\ntorch==2.1.0.post2", ""),
        ("requirements.txt", f"-f WHL/cu130/torch\ntorch==2.10.0+cu130; {ARM}\nvllm==0.19.1; {ARM}", ""),
        ("pyproject.toml", '[build-system]\nrequires = []\n[project]\ndependencies = ["torch>=2.0"]', "B200"),
        ("docs/requirements.txt", "torch==2.4.0", "B200"),
        (".github/Dockerfile", "FROM python:3.11\nRUN pip install torch==2.8.0 -i WHL/cpu", "B200"),
        ("README.md", "`pip install torch==2.10.0 torchaudio==2.10.0`, then `pip install -e .`", ""),
        ("README.md", "`pip install xformers`", "B200"),
        ("setup.py", "setup(name={{ name }} {% if a %}, install_requires=['torch'])", ""),
    ],
)
def test_what_real_repositories_have_is_no_alarm(run, name, text, flags):
    write(name, text)
    assert told(run("check", ".", "--json", *(("--gpu", flags) if flags else ()))) == ""


def test_a_member_of_a_workspace_has_the_roots_sources(run):
    index = '[[tool.uv.index]]\nname = "a"\nurl = "WHL/cu126"\nexplicit = true'
    write("pyproject.toml", f'[tool.uv]\nworkspace.members = ["m/*"]\nsources.torch = {{ index = "a" }}\n{index}')
    write("m/a/pyproject.toml", '[project]\nname = "a"\ndependencies = ["torch==2.8.0"]')
    assert told(run("check", ".", "--gpu", "P100", "--json")) == ""
    assert "Pin pyproject.toml" in run("pin", "m/a/pyproject.toml", "--gpu", "P100", "--json").finding("unsupported")
