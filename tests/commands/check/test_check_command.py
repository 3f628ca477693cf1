"""`check` as a command: its target, its output, silencing, `--fix`, and the hooks."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from checking import WHL, told, write
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from resolver.commands.check import Checker
from resolver.project import partial_target

BAD = "torch==2.8.0\ntorchvision==0.21.0\n"
SAMPLES = [path.read_text() for path in sorted(ROOT.glob("tests/cases/*/*/*"))]


def test_findings_have_their_place_and_fix(run):
    write("r.txt", BAD)
    result = run("check", "r.txt")
    assert (result.code, result.err) == (1, "")
    assert result.out.splitlines() == [
        "r.txt:2: error[companion-mismatch] torchvision 0.21.0 is built for torch 2.6.0, "
        "and `torch==2.8.0` takes 2.8.0",
        "  hint: torch 2.8.0 takes torchvision 0.23.0.",
        "Checked 1 file with torch: 1 error. --fix mends 1.",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "flask==3\nnumpy==2.1\n-i https://example.org/simple"),
        ("requirements.txt", ""),
        ("environment.yml", "channels: [a]\ndependencies:\n  - python=3.11\n  - pip:\n    - a\n  - pip:\n    - b"),
        ("Dockerfile", "FROM node\nRUN pip install -r gone.txt"),
        ("pyproject.toml", "[tool.ruff]\nline-length = 1"),
        ("pyproject.toml", "[project]\nname = {{ cookiecutter.name }}"),
        ("Chart.yaml", "name: a\ndependencies:\n  - name: b\n    version: 1"),
        ("train.yaml", "name: run\ngpu: 0"),
        ("pins.txt", "a==1 3.10\nb==2 3.11"),
        ("notes.txt", "From here on\nit's prose."),
    ],
)
def test_a_file_without_torch_passes_in_silence(run, name, text):
    write(name, text)
    result = run("check", name, "--gpu", "K80", "--strict")
    assert (result.code, result.out, result.err) == (0, "", "")


def test_other_formats_are_named_unless_skipped(run):
    write("train.py", "os.system('pip install torch==2.3.2')")
    Path("data.txt").write_bytes(b"\0\1")
    assert run("check", "train.py", "data.txt", "--json").codes == ["not-checked", "not-text"]
    assert run("check", "train.py", "data.txt", "--json", "--skip-others").codes == []


def test_a_broken_file_does_not_stop_the_others(run):
    write("pyproject.toml", "[project]\nname = 'a'\nversion =\n")
    write("r.txt", BAD)
    result = run("check", "pyproject.toml", "gone.txt", "r.txt/a", "r.txt", "--json")
    assert result.code == 2
    assert told(result) == "error:syntax@3 error:unreadable@None error:unreadable@None error:companion-mismatch@2"


def test_the_target_comes_from_flags_then_a_spec_then_the_project(run):
    write("sub/r.txt", "torch==2.8.0")
    assert run("check", "sub/r.txt").code == 0
    write("pyproject.toml", '[tool.envresolve]\ngpu = ["T4", "P100"]\ndriver = 535')
    assert run("check", "sub/r.txt", "--json").finding("gpu-arch").count("P100") == 1
    write("s.yaml", "gpu: H100\ndriver: 470")
    assert "470" in run("check", "sub/r.txt", "--spec", "s.yaml", "--json").finding("driver")
    assert run("check", "sub/r.txt", "--spec", "s.yaml", "--driver", "CUDA 12.8").code == 0
    write("pyproject.toml", '[tool.envresolve]\nspec = "s.yaml"')
    assert "470" in run("check", "sub/r.txt", "--json").finding("driver")
    Path("sub/.git").mkdir()
    assert run("check", "sub/r.txt").code == 0


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("gpus = 'T4'", "unknown-key"),
        ("python = 3.10", "bad-value"),
        ("gpu = 'T44'", "unknown-gpu"),
        ("gpu = 'auto'", "bad-value"),
    ],
)
def test_bad_settings_are_placed(run, line, code):
    write("r.txt", "torch")
    write("pyproject.toml", f"[tool.envresolve]\n{line}")
    result = run("check", "r.txt", "--json")
    assert (result.code, told(result)) == (2, f"error:{code}@2")


def test_specs(run):
    for text, code, expected in (
        ("torch: 2.8.0\ngpu: H100", 0, ""),
        ("gpu: RTX 5090\ntorch: 2.4", 1, "error:no-build@2"),
        ("gpu: H100\ntorch: 2.8\nprefr: pip", 2, "error:unknown-key@3"),
        ("gpu: auto\ntorch: 2.8", 0, ""),
        ("gpu: H100\ntorch: 9.0.0", 0, ""),
    ):
        write("train.yaml", text)
        result = run("check", "train.yaml", "--json")
        assert (result.code, told(result)) == (code, expected)


def test_strict_fails_on_warnings(run):
    write("r.txt", "torch==2.8.0+cu128")
    assert (run("check", "r.txt").code, run("check", "r.txt", "--strict").code) == (0, 1)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("torch==2.8.0\ntorchvision==0.21.0  # envresolve: ignore[companion-mismatch]", 0),
        ("torch==2.8.0\n# envresolve: ignore[driver, companion-mismatch]\ntorchvision==0.21.0", 0),
        ("torch==2.8.0\ntorchvision==0.21.0  # envresolve: ignore[driver]", 1),
        ("torch==2.8.0  # envresolve: ignore[companion-mismatch]\ntorchvision==0.21.0", 1),
        ("FROM a\nRUN pip install torch==2.8.0 \\\n# envresolve: ignore[companion-mismatch]\n torchvision==0.21.0", 0),
    ],
)
def test_a_comment_silences_one_code_on_one_line(run, text, code):
    write("file", text)
    assert run("check", "file").code == code


def test_github_and_sarif(run):
    write("a,b/r.txt", BAD + "x==1%0A\x1b")
    lines = run("check", "a,b/r.txt", "--format", "github").out.splitlines()
    assert lines[0].startswith("::error file=a%2Cb/r.txt,line=2,title=envresolve companion-mismatch::torchvision")
    assert lines[0].endswith("%0Atorch 2.8.0 takes torchvision 0.23.0.")
    assert len(lines) == 2 and "1%250A\\x1b" in lines[1]
    (sarif,) = run("check", Path("a,b/r.txt").absolute(), "--format", "sarif").json["runs"]
    assert [rule["id"] for rule in sarif["tool"]["driver"]["rules"]] == ["companion-mismatch", "syntax"]
    assert sarif["results"][0]["level"] == "error"
    assert sarif["results"][0]["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "a%2Cb/r.txt"}, "region": {"startLine": 2}}}
    ]


def test_credentials_are_not_shown(run):
    write("r.txt", "-f https://me:hush@download.pytorch.org/whl/cu118\ntorch==2.4.1+cu118")
    result = run("check", "r.txt")
    assert "wrong-index" in result.out and "hush" not in result.out


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
@pytest.mark.parametrize(
    ("before", "after", "flags"),
    [
        ("torch==2.8.0\nTorchVision == 0.21.0\t# 0.21.0", "torch==2.8.0\nTorchVision == 0.23.0\t# 0.21.0", ""),
        (
            "torch==2.4.1+cu121\ntorchvision==0.18.0+cu118",
            f"--extra-index-url {WHL}/cu121\ntorch==2.4.1+cu121\ntorchvision==0.19.1+cu121",
            "",
        ),
        (f"-f {WHL}/cu118\ntorch==2.4.1+cu118", f"--extra-index-url {WHL}/cu118\ntorch==2.4.1+cu118", ""),
        (f"-i {WHL}/cu128\ntorch==2.8.0+cu128\nflask", f"--extra-index-url {WHL}/cu128\ntorch==2.8.0+cu128\nflask", ""),
        ("torch==2.2.2\nnumpy  # a\ntriton==2.1.0", "torch==2.2.2\nnumpy<2  # a\ntriton==2.2.0", ""),
        ("torch==2.5.1\ntriton==3.1.0", 'torch==2.5.1\ntriton==3.1.0; sys_platform == "linux"', "--platform=win-64"),
        (
            "FROM a\nRUN pip install torchaudio torch==2.7.0",
            "FROM a\nRUN pip install torchaudio==2.7.0 torch==2.7.0",
            "",
        ),
        (
            "dependencies:\n- pip:\n  - torch==2.8.0+cu128",
            f"dependencies:\n- pip:\n  - --extra-index-url {WHL}/cu128\n  - torch==2.8.0+cu128",
            "",
        ),
        (
            '[project]\ndependencies = ["torch==2.8.0", "torchaudio==2.7.0"]',
            '[project]\ndependencies = ["torch==2.8.0", "torchaudio==2.8.0"]',
            "",
        ),
    ],
)
def test_fix_changes_those_bytes_alone(run, before, after, flags, encoding):
    def encoded(text):
        return f"# café  \n{text}".replace("\n", "\r\n").encode(encoding)

    Path("file").write_bytes(encoded(before))
    result = run("check", "file", "--fix", "--strict", "--json", *flags.split())
    assert Path("file").read_bytes() == encoded(after)
    assert result.code == 0 and set(result.codes) == {"fixed"}


@pytest.mark.parametrize(
    "text",
    [
        "torch>=2.7\ntorchvision==0.21.0",
        "torchaudio==2.8.0\ntorchvision==0.21.0",
        "torch==2.8.0 --hash=sha256:00\ntorchvision==0.21.0 --hash=sha256:00",
        "FROM a\nARG V=0.21.0\nRUN pip install torch==2.8.0 torchvision==$V",
        f"--extra-index-url {WHL}/cu118\ntorch==2.4.1+cu121",
        '[project]\ndependencies = ["torchaudio==2.0.2"]\n'
        '[dependency-groups]\na = ["torch==2.7.0"]\nb = ["torch==2.8.0"]',
    ],
)
def test_fix_leaves_what_is_ambiguous(run, text):
    Path("file").write_text(text)
    assert run("check", "file", "--fix").code == 1
    assert Path("file").read_text() == text


@given(st.data())
def test_no_damage_to_a_file_crashes_it(known, data):
    checker = Checker(known, partial_target.parse_target({"gpu": ["T4"], "driver": ["535"]}, known))
    text = data.draw(st.sampled_from(SAMPLES))
    for _ in range(5):
        at = data.draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + data.draw(st.sampled_from([*"\n\\\"'$[{=*+;:#-. ", ""]))
            + text[at + data.draw(st.integers(0, 3)) :]
        )
        Path("file").write_text(text)
        assert all(
            each.finding.line <= text.count("\n") + 1 for each in checker.check("file").problems if each.finding.line
        )


@pytest.mark.parametrize("case", ["pascal-torch28-default/good", "conda-channel-order/good"])
def test_a_plain_file_loads_nothing_heavy_and_never_the_host(case):
    script = "import sys; from resolver.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    (file,) = (ROOT / "tests" / "cases" / case).iterdir()
    command = [sys.executable, "-c", script, "check", file, "--gpu", "A100"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout
    assert "nothing wrong found" in printed
    heavy = r"pydantic|rich|rattler|requests|tomli|socket|"
    heavy += r"resolver\.(machine|index|net|solvers)"
    assert [name for name in printed.split() if re.match(f"({heavy})(\\.|$)", name)] == []


@pytest.mark.live
def test_pre_commit_runs_both_hooks(run, tmp_path, monkeypatch):
    def git(*words, cwd=None):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.run(["git", *settings, *words], check=True, cwd=cwd, capture_output=True, text=True).stdout

    def hook(name):
        git("add", "-A")
        command = [sys.executable, "-m", "pre_commit", "try-repo", hooks, name, "--all-files"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout

    hooks = tmp_path / "hooks"
    for name in git("ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        (hooks / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, hooks / name)
    for words in (["init"], ["add", "-A"], ["commit", "-m", "hooks"]):
        git(*words, cwd=hooks)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    git("init")
    shutil.copytree(ROOT / "tests" / "version1", "locked")
    write("gpu.txt", BAD)
    write("ci.yml", "run: pip install torch")
    code, printed = hook("envresolve-check")
    assert code == 1 and "gpu.txt:2: error[companion-mismatch]" in printed
    write("gpu.txt", BAD.replace("0.21", "0.23"))
    code, printed = hook("envresolve-check")
    assert code == 0 and "Passed" in printed
    code, printed = hook("envresolve-lock")
    assert code == 0 and "Passed" in printed
    Path("locked/spec.yaml").write_text(Path("locked/spec.yaml").read_text() + "glibc: 2.35\n")
    code, printed = hook("envresolve-lock")
    assert code == 1 and "stale-lock" in printed


def test_fix_adds_one_index_to_each_of_many_files(run):
    names = [f"{number}.txt" for number in range(8)]
    for name in names:
        write(name, "torch==2.8.0+cu128")
    assert run("check", *names, "--fix", "--strict").code == 0
    assert {Path(name).read_text() for name in names} == {f"--extra-index-url {WHL}/cu128\ntorch==2.8.0+cu128"}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_fix_keeps_the_byte_order_and_mixed_line_ends(run, codec, end):
    def encoded(index, version):
        return f"\ufeff{index}torch==2.8.0+cu128{end}# \U0001f600\x0c\u2028 \r\n\ntorchvision=={version} \t".encode(
            codec
        )

    Path("file").write_bytes(encoded("", "0.21.0"))
    assert run("check", "file", "--fix").code == 0
    assert Path("file").read_bytes() == encoded(f"--extra-index-url {WHL}/cu128{end}", "0.23.0")


@pytest.mark.parametrize("command", ["check", "init --gpu A100 -o - --from"])
@pytest.mark.parametrize(
    "text",
    [
        "-i https://example.org/t/hush/cu118?key=hush\ntorch==2.4.0\nb @ https://example.org/b.zip?key=hush",
        "torch==2.4.0\n-r https://me:a/hush@example.org/r.txt",
        "torch==2.4.0\na==1\nb=https://me:hush@example.org/b",
        "channels: [https://example.org/t/hush/pytorch]\ndependencies: [pytorch=2.4.0]",
        "FROM a\nRUN pip install torch -i\nhttps://me:hush@example.org/",
    ],
)
def test_no_secret_is_printed(run, command, text):
    write("file", text)
    result = run(*command.split(), "file")
    assert "hush" not in result.out + result.err and result.out + result.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("torch==2.8.0\na==" + "9" * 5000, "limit"),
        ("dependencies:\n- pytorch" + " " * 3000 + "[x", "limit"),
        ("FROM a\nRUN pip install torch " + "${A:-" * 600 + "}" * 600, "nested"),
        ("dependencies: " + "[" * 600, "nested"),
    ],
    ids=range(4),
)
def test_past_a_limit(run, text, cause):
    write("file", text)
    result = run("check", "file")
    assert result.code == 2 and cause in result.out


def test_includes_have_a_depth(run):
    for number in range(52):
        write(f"{number}.txt", f"torch==2.8.0\n-r {min(number + 1, 51)}.txt")
    assert run("check", "2.txt").code == 0
    assert "limit of 50" in run("check", "0.txt").out


def test_variables_cannot_fill_the_memory(run):
    write("Dockerfile", "FROM a\nENV A=xx\n" + "ENV A=$A$A\n" * 60 + "RUN pip install torch==2.8.9 $A")
    assert told(run("check", "Dockerfile", "--json")) == "error:no-such-build@63"


def test_a_lock_for_a_gpu_that_the_matrix_lacks(run):
    lock = json.loads((ROOT / "tests/version1/spec.lock.json").read_text())
    lock["target"]["gpus"][0]["capability"] = "99.0"
    write("spec.lock.json", json.dumps(lock))
    result = run("check", "spec.lock.json", "--json")
    assert (result.code, list(result.codes)) == (2, ["unknown-gpu"])
