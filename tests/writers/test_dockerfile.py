"""What `dockerfile` writes. test_built_images.py builds it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT
from environments import commit, folder, tree
from hypothesis import given
from hypothesis import strategies as st

from resolver.writers.image.dockerfile import write_inline

pytestmark = pytest.mark.slow

FOLDER = "envresolve-image"
BINARY = "py3-none-manylinux_2_17_x86_64"


@pytest.fixture
def write(index, lock, run):
    """Lock a torch with CUDA libraries, and write its Dockerfile."""
    for version in ("2.8.0+cu128", "2.8.0+cu126", "2.8.0+cpu"):
        index.add_torch(version, "jinja2", "triton", "cuda-toolkit", tag="py3-none-manylinux_2_28_x86_64")
    index.add("cuda-toolkit", "12.8", "nvidia-cublas")
    index.add("nvidia-cublas", "12.8", tag=BINARY)
    index.add("jinja2", "3.1.6", "markupsafe")
    for name in ("triton", "markupsafe"):
        for abi in ("cp39-abi3", "cp313-cp313t"):
            index.add(name, "3", tag=f"{abi}-manylinux_2_17_x86_64")
    index.add("ruff", "1", tag=BINARY)

    def command(*flags, **keys):
        locked = lock(**keys)
        assert locked.code == 0, locked.out
        return run("dockerfile", "spec.yaml", "--json", *flags)

    return command


def instructions(result):
    assert result.code == 0, result.out
    lines = result.json["content"].replace("\\\n", "").split("\n")
    return [re.sub(" +", " ", line) for line in lines if line and not line.startswith("#")]


def edited(run, change):
    document = json.loads(Path("spec.lock.json").read_text())
    change(document)
    Path("spec.lock.json").write_text(json.dumps(document))
    return run("dockerfile", "spec.lock.json", "--json")


def test_the_default(write):
    result = write(packages=["ruff"], system=["rsync"])
    lines = instructions(result)
    assert result.codes == []
    assert lines[0] == "FROM --platform=linux/amd64 docker.io/library/python:3.11-slim-bookworm"
    assert lines[-3:] == ["USER $APP_UID", "WORKDIR /workspace", 'CMD ["envresolve-verify"]']
    assert result.json["verify"] == "docker run --rm --gpus all IMAGE"
    first, rest = (line for line in lines if "--hash=" in line)
    assert re.findall(r"'([\w-]+)==\S+ --hash=sha256:", first) == ["nvidia-cublas", "torch", "triton"]
    assert re.findall(r"'([\w-]+)==\S+ --hash=sha256:", rest) == ["cuda-toolkit", "jinja2", "markupsafe", "ruff"]
    assert all(
        "--no-deps --require-hashes" in line for line in (lines[lines.index(first) + 1], lines[lines.index(rest) + 1])
    )
    # Neither kind of further package changes a line up to torch's layer.
    upto = lines.index(first) + 2
    assert instructions(write())[:upto] == lines[:upto]
    assert [line for line in lines[upto:] if "apt-get install" in line and " rsync " in line]


@pytest.mark.parametrize(
    ("gpu", "required"),
    [("H100", "cuda>=12.0"), ("RTX 5090", "cuda>=12.8"), ("cpu", None)],
)
def test_the_driver_required_is_the_locks(write, gpu, required):
    text = write(gpu=gpu).json["content"]
    assert re.findall(r'NVIDIA_REQUIRE_CUDA="(.*)"', text) == ([required] if required else [])
    assert ("NVIDIA_VISIBLE_DEVICES" in text) == bool(required)


@pytest.mark.parametrize(
    ("variant", "driver", "cuda"),
    [
        ("cu102", "440.33", "10.2"),
        ("cu118", "450.80.02", "11.0"),
        ("cu128", "550.40", "12.3"),
        ("cu132", "580", "13.0"),
    ],
)
def test_the_requirement_admits_every_driver_that_the_lock_does(write, run, variant, driver, cuda):
    write()
    path = Path("spec.lock.json")
    path.write_text(path.read_text().replace("cu128", variant))
    result = edited(run, lambda document: document["build"].update(min_driver=driver))
    assert f'NVIDIA_REQUIRE_CUDA="cuda>={cuda}"' in result.json["content"]


def test_a_jetson_takes_the_runtime_by_name(write, run):
    write()
    result = edited(run, lambda document: document["target"]["gpus"][0].update(capability="8.7"))
    assert result.json["verify"] == "docker run --rm --runtime nvidia IMAGE"


def test_a_repository_over_ssh(write, run):
    write(packages=[f"mine @ git+{commit(folder('mine', 'mine', '1'))}"])

    def over_ssh(document):
        next(row for row in document["packages"] if row["name"] == "mine")["url"] = "git+ssh://git@example.org/mine"

    result = edited(run, over_ssh)
    assert "--ssh default" in result.json["findings"][0]["hint"]
    assert [line for line in instructions(result) if " git openssh-client " in line]
    assert [line for line in instructions(result) if "--mount=type=ssh " in line and "/unhashed.txt" in line]


@pytest.mark.parametrize(
    ("keys", "base", "fetches_python"),
    [
        ({"python": "3.11.7"}, "python:3.11.7-slim-bookworm", False),
        ({"python": "3.11.2"}, "python:3.11-slim-bookworm", False),
        ({"python": "3.13t"}, "debian:12-slim", True),
        ({"glibc": "2.39"}, "python:3.11-slim-trixie", False),
    ],
)
def test_the_base_has_the_locks_python_and_glibc(write, keys, base, fetches_python):
    result = write(**keys)
    assert (result.json["base"], result.codes) == (f"docker.io/library/{base}", [])
    assert ("uv python install" in result.json["content"]) == fetches_python


def test_no_slim_image_is_new_enough(index, write):
    index.add("new", "1", tag="py3-none-manylinux_2_99_x86_64")
    assert write(glibc="2.99").codes == ["image-glibc"]
    assert "new needs glibc 2.99" in write(glibc="2.99", packages=["new"]).finding("image-glibc")


@pytest.mark.parametrize(
    ("base", "keys", "code", "finding", "told"),
    [
        ("python:3.11-alpine", {}, 1, "image-glibc", "musl"),
        ("ubuntu:18.04", {}, 1, "image-glibc", "torch needs glibc 2.28, and ubuntu:18.04 has 2.27"),
        ("ubuntu:20.04", {"glibc": "2.35"}, 0, "image-glibc", "the lock is for glibc 2.35"),
        ("nvidia/cuda:12.8.1-base-ubuntu22.04", {"gpu": "RTX 4090", "driver": "550"}, 1, "image-driver", "not start"),
        ("nvidia/cuda:12.8.1-base-ubuntu22.04", {}, 0, "image-driver", "torch alone needs 525.60.13"),
        ("nvidia/cuda:13.2.1-base-ubuntu24.04", {"gpu": "V100"}, 1, "image-driver", "no such driver supports V100"),
        ("nvcr.io/nvidia/pytorch:25.01-py3", {}, 0, "image-torch", "a torch of its own"),
        ("rockylinux:9", {"system": ["libgl1"]}, 0, "image-system", "other names"),
        ("registry.example.org/team/base:1", {}, 0, "unknown-image", "glibc 2.28 or later and apt-get"),
        ("ubuntu:24.04\nRUN id", {}, 2, "bad-image", "not the name of an image"),
        ("", {}, 2, "bad-image", "not the name of an image"),
    ],
)
def test_another_base_is_judged(write, base, keys, code, finding, told):
    result = write("--base", base, **keys)
    assert result.code == code
    assert told in result.finding(finding)


def test_a_bases_own_demand_stands(write):
    result = write("--base", "nvidia/cuda:12.4.1-runtime-ubuntu22.04", driver="550")
    text = result.json["content"]
    assert result.codes == []
    assert ("NVIDIA_REQUIRE_CUDA" in text, 'NVIDIA_REQUIRE_DRIVER="cuda>=12.0"' in text) == (False, True)


@pytest.mark.parametrize(
    ("gpu", "variant", "base", "device"),
    [("MI300X", "rocm6.4", "python:3.11-slim-bookworm", "kfd"), ("xpu", "xpu", "ubuntu:24.04", "dri")],
)
def test_other_accelerators(index, write, gpu, variant, base, device):
    index.add_torch(f"2.8.0+{variant}")
    result = write(gpu=gpu)
    assert (result.json["base"], "NVIDIA_VISIBLE" in result.json["content"]) == (f"docker.io/library/{base}", False)
    assert f"--device /dev/{device}" in result.json["verify"]
    assert ("libze-intel-gpu1" in result.json["content"]) == (variant == "xpu")


@pytest.fixture
def compiling(index, write):
    for name in ("setuptools", "wheel", "ninja"):
        index.add(name, "80")
    index.add_source("kernels", "1", files={"setup.py": "CUDAExtension"})
    return lambda *flags, **keys: write(*flags, packages=["kernels"], compile=["kernels"], **keys)


def test_a_devel_stage_compiles_and_stays_behind(compiling):
    lines = instructions(compiling())
    uv, devel, last = (number for number, line in enumerate(lines) if line.startswith("FROM"))
    assert lines[uv].endswith(" AS uv")
    assert lines[devel].endswith(" docker.io/nvidia/cuda:12.8.1-devel-ubuntu22.04 AS devel")
    assert lines[last].endswith("/python:3.11-slim-bookworm")
    [build] = [line for line in lines if "--no-build-isolation" in line]
    assert (lines[last - 3], lines[last - 1]) == ('ENV CUDA_HOME="/usr/local/cuda"', build)
    assert all(part in build for part in ("TORCH_CUDA_ARCH_LIST=9.0", "pip wheel", "--require-hashes"))
    assert [line for line in lines[last:] if "from=devel" in line and "/*.whl" in line]


@pytest.mark.parametrize(
    ("flags", "devel"),
    [
        (["--base", "ubuntu:20.04"], ["nvidia/cuda:12.8.1-devel-ubuntu20.04"]),
        (["--base", "nvidia/cuda:12.6.3-devel-ubuntu24.04"], []),
        (["--base", "nvidia/cuda:11.8.0-devel-ubuntu22.04"], ["nvidia/cuda:12.8.1-devel-ubuntu22.04"]),
        (["--devel", "example.org/team/cuda:ubuntu24.04"], ["team/cuda:ubuntu24.04"]),
    ],
)
def test_the_toolkit_matches_torch_and_the_base(compiling, flags, devel):
    result = compiling(*flags)
    assert re.findall(r"FROM \S+ [\w.]+/(\S+) AS devel", result.json["content"]) == devel
    assert result.json["base"].endswith("trixie") == ("--devel" in flags)


def test_rocm_compiles_in_its_own_image(index, compiling):
    index.add_torch("2.8.0+rocm6.4")
    assert "rocm/dev-ubuntu-22.04:6.4.2-complete AS devel" in compiling(gpu="MI300X").json["content"]


@pytest.mark.parametrize(("gpu", "variant"), [("H100", "cu128"), ("MI300X", "rocm6.4"), ("xpu", "xpu")])
def test_check_reads_the_same_build_back(index, compiling, run, gpu, variant):
    index.add_torch(f"2.8.0+{variant}")
    assert compiling("-o", "Dockerfile", gpu=gpu, driver="535" if variant == "cu128" else None).code == 0
    checked = run("check", "Dockerfile", "--spec", "spec.yaml", "--strict", "--json")
    assert checked.code == 0, checked.json["findings"]
    assert {(each["torch"], each["variant"]) for each in checked.json["files"][0]["builds"]} == {("2.8.0", variant)}


def test_no_toolkit_suits(compiling):
    assert "kernels must be compiled" in compiling("--base", "rockylinux:8").finding("no-toolkit")


def test_sources_that_need_no_toolkit(index, write):
    index.add_source("plain", "1")
    result = write(packages=["plain", f"-e {folder('./mine', 'mine', '1')}"])
    text = result.json["content"]
    assert (result.codes, text.count("\nFROM "), "-e ./mine" in text) == (["not-editable"], 1, False)
    assert "--mount=type=bind,source=mine," in text
    assert "--mount=type=bind,target=" in write(packages=[folder("./a,b", "odd", "1")]).json["content"]
    assert write(packages=[folder("../outside", "outside", "1")]).codes == ["outside-context"]


def test_platforms(index, write):
    index.add_torch("2.8.0+cu128", tag="cp311-cp311-win_amd64")
    index.add_torch("2.8.0+cu129", tag="cp311-cp311-manylinux_2_28_aarch64")
    assert instructions(write(gpu="GH200"))[0].startswith("FROM --platform=linux/arm64 ")
    refused = write(platform="win-64")
    assert (refused.code, refused.codes) == (1, ["not-linux"])


def test_a_specs_name_stays_a_comment(write, run):
    plain = instructions(write())
    Path("spec.yaml").rename("a\nRUN id #\\.yaml")
    assert run("lock", "a\nRUN id #\\.yaml", "--out", "other").code == 0
    assert instructions(run("dockerfile", "a\nRUN id #\\.yaml", "--out", "other", "--json")) == plain


@pytest.mark.parametrize("name", ["rsync; id", "rsync\nRUN id", "-oAPT::x=y", "$(id)"])
def test_an_edited_lock_gives_no_code(write, run, name):
    write()
    assert edited(run, lambda document: document["spec"].update(system=[name])).codes == ["bad-lock"]


def test_no_credential_is_written(index, write, run):
    url = index.url.replace("//", "//me:s3cret@")
    assert "s3cret" not in write("--base", "me:s3cret@example.org/base").out
    assert run("lock", "spec.yaml", "--index-url", f"{url}/simple", "--torch-index-url", f"{url}/whl").code == 0
    results = [run("dockerfile", "spec.yaml"), edited(run, lambda lock: lock.update(index=f"{url}/simple"))]
    assert [(result.code, "s3cret" in result.out + result.err) for result in results] == [(0, False), (2, False)]


def written_by_the_shell(lines):
    for instruction in write_inline({"./file": "".join(f"{line}\n" for line in lines)}):
        subprocess.run(["sh", "-c", instruction.replace(" \\\n", " ").removeprefix("RUN ")], check=True)
    return Path("file").read_text().split("\n")[:-1]


@given(st.lists(st.text("'\"\\$`#;&|<>(){}%* -an", max_size=12), min_size=1, max_size=4))
def test_any_line_stays_text(lines):
    assert written_by_the_shell(lines) == lines


def test_a_file_too_long_for_one_argument():
    lines = [f"{number} {'x' * 200}" for number in range(1500)]
    assert written_by_the_shell(lines) == lines


def test_a_printed_file_holds_the_probe_as_text(write, tmp_path):
    """The shell writes from it the same files that `-o` puts beside a Dockerfile."""
    text = write().json["content"]
    assert ("COPY " in text, re.search(r"[A-Za-z0-9+/]{80}", text)) == (False, None)
    for instruction in text.replace(" \\\n", " ").split("\n"):
        if (
            instruction.startswith(("RUN mkdir -p /opt/envresolve", "RUN printf"))
            and "/usr/local/bin" not in instruction
        ):
            subprocess.run(["sh", "-c", instruction[4:].replace(" /opt/envresolve", " ./inline")], check=True)
    write("-o", "Dockerfile")
    inline, beside = (
        {path.relative_to(root): data for path, data in tree(root).items()} for root in ("inline", FOLDER)
    )
    assert inline == beside
    assert inline[Path("verify/resolver/probe/probe.py")] == (ROOT / "resolver/probe/probe.py").read_bytes()


def test_writing_to_a_file(write, run):
    result = write("-o", "Dockerfile", env={"MODE": "fast"})
    lines = instructions(result)
    assert result.json["written"] == ["Dockerfile", FOLDER, ".dockerignore"]
    assert (Path("Dockerfile").read_text(), len(lines) < 20) == (result.json["content"], True)
    assert sorted(line.split()[1] for line in lines if line.startswith("COPY")) == sorted(
        map(str, Path(FOLDER).iterdir())
    )
    assert ('ENV MODE="fast"' in lines, "**/.venv" in Path(".dockerignore").read_text().split()) == (True, True)
    [labels] = [line for line in lines if line.startswith("LABEL")]
    assert 'org.opencontainers.image.description="torch 2.8.0+cu128 for H100' in labels
    assert "  docker run --rm --gpus all --shm-size=8g IMAGE COMMAND\n" in run("dockerfile", "-o", "Dockerfile").out
    Path("Dockerfile").write_text("FROM mine\n")
    assert run("dockerfile", "spec.yaml", "-o", "Dockerfile", "--json").codes == ["not-ours"]
    assert Path("Dockerfile").read_text() == "FROM mine\n"


def test_standalone_writes_one_file(write):
    printed, result = instructions(write()), write("-o", "Dockerfile", "--standalone")
    assert (instructions(result), result.json["written"]) == (printed, ["Dockerfile"])


def test_the_users_own_files_stay(write):
    Path(".dockerignore").write_text("*\n!src\n")
    assert f"Add the line `!{FOLDER}`" in write("-o", "Dockerfile").finding("ignored-file")
    assert Path(".dockerignore").read_text() == "*\n!src\n"
    Path(".dockerignore").write_text(f"*\n!{FOLDER}\n*.txt\n")
    assert write("-o", "Dockerfile").codes == []
    Path(FOLDER, "torch.txt").write_text("mine")
    assert (write("-o", "Dockerfile").codes, Path(FOLDER, "torch.txt").read_text()) == (["not-ours"], "mine")


def test_the_application(write):
    Path("my src").mkdir()
    Path("docker").mkdir()
    result = write("-o", "docker/Dockerfile.gpu", "--copy", "my src/", "--cmd", "python -m train --name 'a $b'")
    lines = instructions(result)
    assert 'COPY --chown=$APP_UID ["my src", "/workspace/my src"]' in lines
    assert f"COPY docker/{FOLDER}-gpu/torch.txt /opt/envresolve/torch.txt" in lines
    assert json.loads(lines[-1].removeprefix("CMD")) == ["python", "-m", "train", "--name", "a $b"]
    assert result.json["verify"].endswith("IMAGE envresolve-verify")


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--copy", "absent"], "unreadable"),
        (["--copy", ".."], "outside-context"),
        (["--copy", "$HOME"], "bad-value"),
        (["--cmd", "a 'b"], "bad-value"),
        (["--cmd", "a && b"], "bad-value"),
        (["--cmd", ""], "bad-value"),
    ],
)
def test_an_application_that_cannot_be_meant(write, flags, code):
    Path("$HOME").touch()
    assert (write("-o", "Dockerfile", *flags).codes, Path("Dockerfile").exists()) == ([code], False)


def test_conda_packages_come_from_the_users_mirror(index, forge, lock, run, monkeypatch):
    lock(prefer="conda")
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", "https://me:s3cret@mirror.example.org/conda")
    text = run("dockerfile").out
    assert set(re.findall(r"'(http\S+)/(?:linux-64|noarch)/", text)) == {"https://mirror.example.org/conda/conda-forge"}
    assert "s3cret" not in text


@pytest.mark.skipif(not shutil.which("hadolint"), reason="hadolint is not on the PATH")
@pytest.mark.parametrize("flags", [[], ["--standalone"], ["--copy", ".", "--cmd", "python a.py"]], ids=str)
def test_hadolint_finds_no_error(forge, compiling, flags):
    for keys in ({"env": {"A": 'b "$c"'}}, {"prefer": "conda"}):
        assert compiling("-o", "Dockerfile", *flags, **keys).code == 0
        done = subprocess.run(["hadolint", "-t", "error", "Dockerfile"], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout


def test_apptainers_sections_fit_its_parser(basic, lock, run):
    assert lock().code == 0
    text = run("export", "--format", "apptainer").out
    sections = re.split(r"(?m)^%", text)
    assert len(text) > 1 << 16 > max(len(section.encode()) for section in sections)
    # Apptainer joins them, so each must be whole shell.
    for section in sections:
        if section.startswith("post\n"):
            done = subprocess.run(["bash", "-n"], input=section, capture_output=True, text=True, check=False)
            assert (done.returncode, done.stderr) == (0, "")


def test_apptainer_drops_secrets_from_a_copied_folder(basic, lock, run):
    assert lock().code == 0
    [line] = re.findall(r"(?m)^find /workspace .*", run("export", "--format", "apptainer", "--copy", ".").out)
    for name in ("image/a/.env", "image/.venv/bin/python", "image/.git/HEAD", "image/old.sif", "image/a/train.py"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    subprocess.run(["sh", "-c", line.replace("/workspace", "image")], check=True)
    assert sorted(map(str, Path("image").rglob("*"))) == ["image/a", "image/a/train.py"]
