"""`init`, from the host and from files."""

import json
import os
from pathlib import Path

import pytest
from checking import write
from conftest import ROOT

from resolver.spec.reader import read_spec


@pytest.fixture
def convert(run, known):
    def command(text, *flags, name="file"):
        write(name, text)
        result = run("init", "--from", name, "--json", *flags)
        assert result.code == 0, result.out
        spec = {key: value for key, value in read_spec(Path("spec.yaml"), known).to_json().items() if value}
        return spec, [each["what"] for each in result.json["left_out"]]

    return command


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_from_this_hosts_gpus(run, known, tmp_path, monkeypatch):
    program = tmp_path / "nvidia-smi"
    program.write_text("#!/bin/sh\nprintf 'Tesla T4, 535.104.05, 7.5\\nNVIDIA A100-SXM4-40GB, 535.104.05, 8.0\\n'")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert run("init").code == 0
    spec = read_spec(Path("spec.yaml"), known).to_json()
    assert (spec["gpu"], spec["driver"]) == (["A100", "T4"], "535.104.05")
    assert "# The oldest driver" in Path("spec.yaml").read_text()
    assert run("explain", "spec.yaml").code == 0


def test_a_host_without_a_gpu_does_not_get_the_cpu(run):
    result = run("init", "--json")
    assert (result.code, result.codes) == (0, ["no-gpu"])
    assert "\ngpu: auto\n" in Path("spec.yaml").read_text()


def test_nothing_is_overwritten_unasked(run):
    write("spec.yaml", "gpu: T4")
    assert run("init", "--gpu", "H100").code == 2
    assert run("init", "--from", "spec.yaml", "--force").code == 2
    assert "gpu: H100" in run("init", "--gpu", "H100", "-o", "-").out
    assert Path("spec.yaml").read_text() == "gpu: T4"
    assert run("init", "--gpu", "H100", "--force").code == 0


def test_requirements(convert):
    spec, left_out = convert(
        """
        --extra-index-url WHL/cu121
        --extra-index-url https://me:hush@example.org/simple
        torch==2.4.1+cu121; sys_platform != "darwin"
        torch==2.4.0; sys_platform == "darwin"
        torchvision==0.19.1+cu121
        nvidia-nccl-cu12==2.20.5
        Hydra_Core[a]>=1.3,<2; python_version < "3.13"
        six @ file:///b/six_1/work
        """,
        "--gpu=A100",
    )
    assert (spec["torch"], spec["cuda"], spec["gpu"], spec["prefer"]) == ("==2.4.1", "12.1", ["A100"], "pip")
    assert spec["packages"] == ['hydra-core[a]<2,>=1.3; python_version < "3.13"', "six", "torchvision==0.19.1"]
    assert left_out == [
        "--extra-index-url https://example.org/simple",
        "nvidia-nccl-cu12==2.20.5",
        "six @ file:///b/six_1/work",
        'torch==2.4.0; sys_platform == "darwin"',
    ]
    assert "hush" not in Path("spec.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("torch>=2.4,<2.9", {"torch": "<2.9,>=2.4", "cuda": None}),
        ("torch==2.1", {"torch": "==2.1.0", "cuda": None}),
        ("torchvision==0.21.0", {"torch": "==2.6.0"}),
        ("-i WHL/cpu\ntorch", {"torch": "latest", "gpu": ["cpu"]}),
        ("torch==2.8.0\npywin32", {"platform": "win-64"}),
        (
            "FROM pytorch/pytorch:2.5.1-cuda12.4-cudnn9-devel\nRUN apt-get install -y rsync && pip install a",
            {"torch": "==2.5.1", "cuda": "12.4", "system": ["rsync"], "packages": ["a"], "prefer": "pip"},
        ),
        (
            "dependencies:\n- python=3.10\n- pip:\n  - torch==2.8.0",
            {"python": "3.10", "pip": ["torch"], "prefer": "conda"},
        ),
        (
            "[tool.poetry.dependencies]\ntorch = '^2.3'\nrich = '~13.7'",
            {"torch": "<3,>=2.3", "packages": ["rich<13.8,>=13.7"]},
        ),
    ],
)
def test_intent(convert, text, meant):
    spec, _ = convert(text)
    assert {key: spec.get(key) for key in meant} == meant


def test_a_variant_is_kept_only_for_its_kind_of_gpu(convert):
    text = "-i WHL/rocm6.4\ntorch==2.8.0"
    assert convert(text, "--gpu=MI300X")[0]["rocm"] == "6.4"
    assert convert(text, "--gpu=H100", "--force")[1] == ["rocm 6.4"]


def test_conda(convert):
    spec, left_out = convert(
        """
        name: depth
        channels: [pytorch, nvidia, defaults]
        dependencies:
          - python=3.10
          - pytorch=2.3
          - pytorch-cuda=12.1
          - scipy=1.11
          - pip
          - pip: [einops==0.8.0]
        """,
        "--gpu=A100",
    )
    assert (spec["name"], spec["torch"], spec["cuda"], spec["python"]) == ("depth", "==2.3.*", "12.1", "3.10")
    assert spec["channels"] == ["pytorch", "nvidia", "conda-forge"]
    assert (spec["packages"], spec["pip"]) == (["scipy==1.11.*"], ["einops==0.8.0"])
    assert left_out == ["the channel defaults"]


def test_sources_overrides_and_paths(convert):
    spec, left_out = convert(
        """
        [project]
        dependencies = ["torch==2.8.0", "own", "ops @ git+https://example.org/ops.git@v1"]
        [tool.uv]
        override-dependencies = ["a==1"]
        constraint-dependencies = ["b<2"]
        sources.own = { index = "work" }
        index = [{ name = "work", url = "https://example.org/simple", explicit = true }]
        """
    )
    assert (spec["overrides"], spec["constraints"], left_out) == (["a==1"], ["a==1", "b<2"], [])
    assert "own" in str(spec["indexes"]) and "ops.git@v1" in str(spec["packages"])
    Path("spec.yaml").rename("first.yaml")
    assert convert(Path("first.yaml").read_text())[0] == spec


def test_one_of_several_environments(convert):
    text = """
        [project.optional-dependencies]
        cpu = ["torch==2.7.1+cpu"]
        gpu = ["torch==2.7.1+cu128"]
        """
    spec, left_out = convert(text)
    assert (spec["cuda"], left_out) == ("12.8", ["extra or group cpu"])
    assert convert(text, "--part=cpu", "--force")[0]["gpu"] == ["cpu"]


def test_what_a_spec_cannot_hold_is_listed(convert):
    spec, left_out = convert("torch==2.6.0.dev20241112\ngit+https://example.org/a.git@v1#egg=a\nb==${V}")
    assert spec["torch"] == "latest"
    assert {"torch==2.6.0.dev20241112", "b==${V}"} <= {*left_out}
    assert "example.org/a.git" in " ".join((*left_out, *spec.get("packages", ())))


def test_a_fault_that_carries_over_is_told(run):
    write("r.txt", "torch==2.4.1+cu121")
    assert "no-build" in run("init", "--from", "r.txt", "--gpu", "RTX 5090", "--json").codes


def test_bad_input_writes_nothing(run):
    write("notes.md", "Some prose.")
    write("requirements.txt", "torch=2")
    for flags in (
        ["notes.md"],
        ["gone.txt"],
        ["requirements.txt"],
        [ROOT / "tests/version1/requirements.txt", "--part=a"],
    ):
        assert run("init", "--from", *flags).code == 2
    assert not Path("spec.yaml").exists()


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/cases/*/bad/*")), ids=lambda path: path.parts[-3])
def test_every_case_gives_a_valid_spec(run, known, path):
    assert run("init", "--from", path).code == 0
    assert read_spec(Path("spec.yaml"), known).prefer == ("conda" if path.suffix == ".yml" else "pip")


@pytest.mark.parametrize(
    ("text", "kept", "said"),
    [
        ("torch==2.4.0\nsix @ file:///build/work/six-1.16.0-py3-none-any.whl", ["six==1.16.0"], "another machine's"),
        ("torch==2.4.0\ngit+https://example.org/a.git", [], "NAME @ URL"),
        ("channels: [defaults]\ndependencies: [pytorch=2.4.0, cudatoolkit=11.8]", [], "cudatoolkit=11.8"),
    ],
)
def test_what_cannot_be_kept_is_listed(run, known, text, kept, said):
    write("file", text)
    assert said in run("init", "--from", "file", "--gpu", "T4").err
    assert [str(each) for each in read_spec(Path("spec.yaml"), known).packages] == kept


GIT = "https://example.org/team/tool.git"
UV_PROJECT = f"""
[project]
name = "a"
requires-python = ">=3.12,<3.14"
dependencies = ["torch==2.8.0", "tool[x]>=1", "lib", "member", "private", "wheel"]
[dependency-groups]
dev = ["pytest"]
[tool.uv]
prerelease = "allow"
exclude-newer = "2026-01-01"
workspace = {{ members = ["packages/*"] }}
index = [{{ name = "own", url = "https://me:secret@example.org/simple", explicit = true }}]
[tool.uv.sources]
tool = {{ git = "{GIT}", tag = "v1", subdirectory = "py" }}
lib = {{ path = "lib", editable = true }}
member = {{ workspace = true }}
private = {{ index = "own" }}
wheel = {{ url = "https://example.org/wheel-1-py3-none-any.whl" }}
"""


def test_a_uv_project_keeps_each_origin_and_its_python(convert):
    for folder, name in (("p/lib", "lib"), ("p/packages/m", "member")):
        write(f"{folder}/pyproject.toml", f'[project]\nname = "{name}"\nversion = "1"')
    spec, left_out = convert(UV_PROJECT, "--gpu", "H100", name="p/pyproject.toml")
    assert [text.replace(" @ ", "@ ") for text in spec["packages"]] == [
        "lib@ ./p/lib#editable",
        "member@ ./p/packages/m#editable",
        "private",
        f"tool[x]@ git+{GIT}@v1#subdirectory=py",
        "wheel@ https://example.org/wheel-1-py3-none-any.whl",
    ]
    assert spec["python"] in ("3.12", "3.13") and spec["exclude-newer"].startswith("2026-01-01")
    assert 'private: "https://example.org/simple"' in Path("spec.yaml").read_text()
    assert left_out == ["prerelease allow", "extra or group dev"]
    assert "pytest" in Path("spec.yaml").read_text() and "secret" not in Path("spec.yaml").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", f"torch\ngit+{GIT}@abc#egg=tool"),
        ("requirements.txt", f"torch\n-e git+{GIT}@abc#egg=tool"),
        ("pyproject.toml", f'[tool.poetry.dependencies]\ntool = {{ git = "{GIT}", rev = "abc" }}'),
        ("pixi.toml", f'[workspace]\nchannels = []\n[pypi-dependencies]\ntool = {{ git = "{GIT}", rev = "abc" }}'),
        ("uv.lock", f'[[package]]\nname = "tool"\nversion = "1"\nsource = {{ git = "{GIT}?branch=main#abc" }}'),
        (
            "poetry.lock",
            f'[[package]]\nname = "tool"\nsource = {{ type = "git", url = "{GIT}", resolved_reference = "abc" }}',
        ),
        (
            "pixi.lock",
            f"environments: {{default: {{packages: {{linux-64: [pypi: 'git+{GIT}#abc']}}}}}}\n"
            f"packages: [{{pypi: 'git+{GIT}#abc', name: tool}}]",
        ),
        ("setup.py", f"setup(install_requires=['tool @ git+{GIT}@abc'])"),
        ("setup.cfg", f"[options]\ninstall_requires =\n  tool @ git+{GIT}@abc"),
        ("install.sh", f"pip install torch\npip install 'git+{GIT}@abc#egg=tool'"),
        ("README.md", f"```\npip install torch\npip install 'tool @ git+{GIT}@abc'\n```"),
    ],
)
def test_a_repository_stays_a_repository(convert, name, text):
    spec, _ = convert(text, "--gpu", "H100", name=name)
    assert [each.replace(" @ ", "@ ") for each in spec["packages"]] == [f"tool@ git+{GIT}@abc"]


def test_local_lines_are_kept_or_named(convert):
    write("pyproject.toml", '[project]\nname = "own"\nversion = "1"')
    write("libs/b/pyproject.toml", '[project]\nname = "b"\nversion = "1"')
    spec, left_out = convert(f"torch\n-e .[dev]\n./libs/b\n./gone\ngit+{GIT}\n--pre", "--gpu", "H100")
    assert [each.replace(" @ ", "@ ") for each in spec["packages"]] == ["b@ ./libs/b", "own[dev]@ .#editable"]
    assert left_out == ["--pre", "./gone", f"git+{GIT}"]


def test_condas_builds_channels_and_variables_are_kept(convert):
    text = """
        channels: [conda-forge]
        dependencies:
          - python>=3.12,<3.13
          - pytorch=2.8.0
          - libblas=*=*mkl
          - bioconda::samtools>=1.20
          - jpeg=9e
          - pywin32  # [win]
          - scipy
        variables: {OMP_NUM_THREADS: 1, WHERE: $HOME/a}
    """
    spec, left_out = convert(text, "--gpu", "H100")
    assert sorted(spec["conda"]) == ["bioconda::samtools>=1.20", "jpeg=9e", "libblas=*=*mkl"]
    assert (spec["packages"], spec["env"], spec["python"]) == (["scipy"], {"OMP_NUM_THREADS": "1"}, "3.12")
    assert left_out == ["the variable WHERE", "pywin32"]


def install(folder, name, version, **files):
    info = f"{folder}/lib/python3.11/site-packages/{name}-{version}.dist-info"
    write(f"{info}/METADATA", f"Name: {name}\nVersion: {version}\n")
    for file, text in files.items():
        write(f"{info}/{file}", text)


def test_an_installed_virtual_environment(run, known):
    write("env/pyvenv.cfg", "version = 3.11.9")
    for name, version in (("torch", "2.8.0+cu126"), ("pip", "25.0"), ("triton", "3.4.0"), ("einops", "0.8.0")):
        install("env", name, version)
    origin = {"url": GIT, "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    install("env", "tool", "1", **{"direct_url.json": json.dumps(origin)})
    assert run("init", "--from", "env", "--gpu", "H100").code == 0
    spec = read_spec(Path("spec.yaml"), known).to_json()
    assert (spec["torch"], spec["cuda"], spec["python"]) == ("==2.8.0", "12.6", "3.11")
    assert [each.replace(" @ ", "@ ") for each in spec["packages"]] == ["einops==0.8.0", f"tool@ git+{GIT}@abc"]
    assert run("init", "--from", "env/lib", "--force", "--json").codes == ["wrong-format"]


def test_an_installed_conda_environment(run, known):
    for record in ("python 3.11.9 h0_cpython", "pytorch 2.8.0 cuda129_mkl_py311_h0_300", "scipy 1.16.0 py311h0_0"):
        row = dict(zip(("name", "version", "build"), record.split(), strict=True))
        row["channel"] = "https://example.org/conda-forge/linux-64"
        write(f"env/conda-meta/{record.replace(' ', '-')}.json", json.dumps(row))
    install("env", "scipy", "1.16.0", INSTALLER="conda")
    install("env", "einops", "0.8.0", INSTALLER="pip")
    assert run("init", "--from", "env", "--gpu", "H100").code == 0
    spec = read_spec(Path("spec.yaml"), known).to_json()
    assert (spec["prefer"], spec["torch"], spec["cuda"], spec["channels"]) == (
        "conda",
        "==2.8.0",
        "12.9",
        ["conda-forge"],
    )
    assert (spec["packages"], spec["pip"]) == (["scipy==1.16.0"], ["einops==0.8.0"])
