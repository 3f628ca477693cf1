"""`check` on shell scripts, Slurm's jobs, notebooks, manuals and CI workflows."""

import json
from pathlib import Path

import pytest
from checking import table, told, write

NEW = "--gpu 'RTX 5090'"
OLD = "pip install torch==2.4.0 --index-url WHL/cu118"
FITS = "pip install torch==2.8.0 --index-url WHL/cu128"
PAIR = "torch==2.8.0 torchvision==0.21.0"
ARCH, MISMATCH = "error:gpu-arch@", "error:companion-mismatch@"

test_syntax_of_scripts = table(
    "install.sh",
    (f"#!/bin/sh\n# {FITS}\necho '{FITS}'\n{OLD} 2>&1 | tee log", NEW, ARCH + "4"),
    ("python -m pip install \\  \n  torch==2.8.0 \\\n  'torchvision==0.21.0'", "", MISMATCH + "3"),
    (f"cat <<EOF\n{OLD}\nEOF\nls", NEW, ""),
    ("cat > r.txt <<EOF\ntorch==2.8.0\ntorchvision==0.21.0\nEOF\npip install -r r.txt", "", MISMATCH + "3"),
    ('V=${V:-2.4.0}\nexport C="cu118"\npip install "torch==$V" -i "WHL/$C"', NEW, ARCH + "3"),
    ('P=(torch==2.8.0)\nP+=("torchvision==0.21.0")\npip install "${P[@]}"', "", MISMATCH + "3"),
    ("export PIP_INDEX_URL=WHL/cu128\npip install torch==2.7.1", NEW, ""),
    ("PY=python3\n$PY -m pip install torch==2.7.1", NEW, ARCH + "2"),
    ("pip install torch==$1", NEW, ""),
    ("pip install --no-index torch==2.4.0", NEW, ""),
    (f"exit 0\n{OLD}", NEW, ""),
    ("ls && " * 2000 + OLD, NEW, ARCH + "1"),
    (f"[ -d a ] && echo there && exit\n{OLD}", NEW, ARCH + "2"),
    (f"command -v pip || exit 1\n[ -d a ] && exit\n{OLD}", NEW, ARCH + "3"),
    ('V=${V:-}\nS=torch\nif [ -n "$V" ]; then S="torch==$V"; fi\npip install "$S"', "", ""),
    ("uv venv --python 3.13\nuv pip install torch==2.4.0", "--python 3.11", "error:python@2"),
    ("conda create -n a python=3.10\nconda activate a\npip install torch==2.4.0", "--python 3.13", ""),
    ("conda install pytorch==2.4.0 pytorch-cuda=12.1 'mkl<2024' -c pytorch -c nvidia", NEW, ARCH + "1"),
    ("pip install torchvision", "--gpu A100 --driver 535", ""),
)

test_functions = table(
    "install.sh",
    (f"f() {{\n  {OLD}\n}}\nf", NEW, ARCH + "2"),
    (f"f() {{\n  {OLD}\n}}", NEW, ARCH + "2"),
    ('f() { pip install "torch==$1" -i "WHL/$2"; }\nf 2.4.0 cu118', NEW, ARCH + "1"),
    (f'run() {{ shift; "$@"; }}\nrun step {OLD}', NEW, ARCH + "1"),
    (f'quiet() {{ out=$(pip install "$@" 2>&1) || exit 1; }}\nquiet {PAIR}', "", MISMATCH + "1"),
    (f"f() {{ f; {OLD}; }}\nf", NEW, ARCH + "1"),
)

test_several_ways = table(
    "install.sh",
    (f"if a; then\n{OLD}\nelse\n{FITS}\nfi", NEW, ""),
    (f"if a; then\n{OLD}\nelif b; then\npip install torch==2.6.0\nfi", NEW, f"{ARCH}2 {ARCH}4"),
    (f"if a; then\n{OLD}\nelse\npip install torch -i WHL/cpu\nfi", NEW, ARCH + "2"),
    ("case $1 in a) C=cu126;; b) C=cu128;; esac\npip install torch==2.8.0 -i WHL/$C", NEW, ""),
    ("case $1 in a) C=cu118;; *) C=cu126;; esac\npip install torch==2.7.1 -i WHL/$C", NEW, f"error:gpu-cuda@2 {ARCH}2"),
    ("case $C in cu126) pip install torch==2.7.1 -i WHL/$C;; esac", NEW, ARCH + "1"),
    (f'if [ "$A" = new ]; then\n{FITS}\nfi\nif [ "$A" = old ]; then\n{OLD}\nfi', NEW, ""),
    (f"if a; then\n{FITS}\nexit\nfi\n{OLD}", NEW, ""),
    (f"if a; then\n{OLD}\nelse\npip install torch --pre -i WHL/nightly/cu128\nfi", NEW, "warning:gpu-arch@2"),
    (f"if a; then\npip install {PAIR}\nelse\n{FITS}\nfi", "", "warning:companion-mismatch@2"),
    (f"{FITS} || {OLD}", NEW, ""),
    (f'if [ "$(uname -s)" = Darwin ]; then\npip install torch\nelse\n{OLD}\nfi', NEW, ARCH + "4"),
    (f"case $OSTYPE in darwin*) pip install torch==2.4.0;; *) {FITS};; esac", NEW + " --platform linux-64", ""),
    ('if [[ $OSTYPE == "darwin"* ]]; then pip install torch==2.4.0; fi', NEW, ""),
    ("for p in a torch==2.4.0; do pip install $p; done", NEW, ARCH + "1"),
    *(
        (f"V=2.8.0\npip install torch==$V\nM=${{V%.*}}\n{choice}", "", expected)
        for choice, expected in {
            "case $M in 2.6) pip install torchvision==0.21.0;; 2.8) pip install torchvision==0.23.0;; esac": "",
            'if [[ "$V" == "2.6"* ]]; then pip install torchvision==0.21.0; fi': "",
            "case $V in 2.7*|2.8*) pip install torchcodec==0.2.1;; *) ls;; esac": MISMATCH + "4",
        }.items()
    ),
    (f"[ $A = 1 ] && echo a && {FITS}\n[ $A = 2 ] && echo b && {OLD}", NEW, ""),
    (f"{OLD} || {FITS}", NEW, "warning:gpu-arch@1"),
    (f"python -c 'import torch' || {OLD}", NEW, ARCH + "1"),
    (
        "if a; then pip install torch==2.6.0; else pip install torch==2.8.0; fi\n"
        "if b; then pip install torchvision==0.21.0; else pip install torchvision==0.23.0; fi",
        "",
        "",
    ),
    (
        "pip install torch==2.8.0\nTORCH_VERSION=$(python -c x)\n"
        "case $TORCH_VERSION in 2.6.0) pip install xformers==0.0.29.post3;; esac",
        "",
        "",
    ),
    (f"python -m venv a\npython -m venv b\na/bin/pip install {PAIR[:12]}\nb/bin/pip install torch==2.6.0", "", ""),
)


def job(*options, command=OLD):
    return "\n".join(["#!/bin/bash", *(f"#SBATCH {option}" for option in options), command])


PASCAL = "pip install torch==2.8.0"
test_a_jobs_gpu_is_its_target = table(
    "train.slurm",
    *(
        (job(option, command=PASCAL), "", ARCH + "3")
        for option in (
            "--gres=gpu:p100:2",
            "--gres gpu:tesla_p100-pcie-16gb:1,tmp:10G  # two",
            "--gpus=gtx_1080_ti:1",
            "--gpus-per-node=P100:4",
            "-G p100:1",
            "--gres=gpu:1 --constraint='a100|p100'",
        )
    ),
    (job("--gres=gpu:nvidia_a100_3g.20gb:1", command=PASCAL), "", ""),
    (job("--gres=gpu:1", "-C intel&ib", command=PASCAL), "", ""),
    (job("--constraint=p100", command=PASCAL), "", ""),
    (job("--gres=gpu:p100:0", command=PASCAL), "", ""),
    (job("--gres=gpu:1", command="pip install torch -i WHL/cpu"), "", "error:cpu-build@3"),
    (job("--gres=gpu:p100:1", command=PASCAL), "--gpu A100", ""),
    (job("--gres=gpu:p100:1", command=PASCAL), "--gpu A100 --skip-others", ARCH + "3"),
    (job("--gres=gpu:a100:1", command="pip install torch==2.11.0"), "--driver 535", "error:driver@3"),
    (f"#!/bin/bash\n##SBATCH --gres=gpu:p100:1\nls\n#SBATCH --gres=gpu:p100:1\n{PASCAL}", "", ""),
)


def test_a_gpu_that_is_not_known_is_said_to_be(run):
    write("j.sh", job("--gres=gpu:big:1"))
    assert "`big`" in run("check", "j.sh", "--json").finding("not-checked")


def notebook(*cells, indent=1, **more):
    listed = [{"cell_type": "code", "metadata": {}, **more, "source": each.splitlines(True)} for each in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}, indent=indent)


test_notebooks = table(
    "a.ipynb",
    (notebook(f"import os\n!{OLD}"), NEW, ARCH + "8"),
    (notebook("x = 1", f"%%capture\n%{OLD}"), NEW, ARCH + "15"),
    (notebook(f"%%bash\ncd /tmp\n{OLD}"), NEW, ARCH + "9"),
    (notebook(f"!{{sys.executable}} -m {OLD}", indent=None), NEW, ARCH + "1"),
    (notebook(f"os.system(f'{OLD}')"), NEW, ARCH + "7"),
    (notebook(OLD), NEW, ARCH + "7"),
    (notebook("!pip install torch==2.8.0 \\\n  torchvision==0.21.0"), "", MISMATCH + "8"),
    (notebook(f"!{OLD}", f"!{FITS}"), NEW, ""),
    (notebook(f"if new:\n    !{FITS}\nelse:\n    !{OLD}"), NEW, ""),
    (notebook("!pip install torch=={version}"), NEW, ""),
    (notebook(f"# !{OLD}\nprint('{OLD}')"), NEW, ""),
    (notebook(f"%%writefile a.sh\n{OLD}"), NEW, ""),
    (notebook(f"!{OLD}", cell_type="markdown"), NEW, ""),
    (notebook("x", outputs=[{"text": [f"!{OLD}\n"], "data": {"source": [f"!{OLD}"]}}]), NEW, ""),
    (notebook(f"!{OLD}", outputs=[{"text": f"!{OLD}", "source": 1}]), NEW, ARCH + "13"),
    (notebook(f"!{OLD}")[:-9], NEW, "error:syntax@12"),
    ('{"worksheets": []}', "", "error:syntax@1"),
)


@pytest.mark.parametrize(("name", "size"), [("a.ipynb", 33), ("a.sh", 2)])
def test_a_file_past_the_limit_is_refused(run, name, size):
    Path(name).write_text("pip install torch\n" + " " * (size << 20))
    result = run("check", name, "--json")
    assert result.code == 2 and "MiB" in result.finding("not-text")


def test_a_notebook_too_large_to_read_stops_no_commit(run):
    Path("a.ipynb").write_text(" " * (33 << 20))
    result = run("check", "a.ipynb", "--json", "--skip-others")
    assert (result.code, result.codes) == (0, ["not-checked"])


def test_ways_past_the_limit_are_said_to_be_unchecked(run):
    write("a.sh", "".join(f"if c{each}; then pip install torch==2.8.0; fi\n" for each in range(12)))
    assert "128 ways" in run("check", "a.sh", "--json").finding("not-checked")


def test_a_script_of_unclosed_brackets_is_refused_and_stops_no_commit(run):
    write("a.sh", f"{FITS}\n" + 'a=(b "\n' * 20_000)
    assert "never closed" in run("check", "a.sh", "--json").finding("syntax")
    result = run("check", "a.sh", "--json", "--skip-others")
    assert (result.code, result.codes) == (0, ["not-checked"])


def test_a_long_sound_script_is_read_to_its_end(run):
    write("a.sh", f"a=({'größe ' * 5})\n" * 10_000 + OLD)
    result = run("check", "a.sh", "--json", "--gpu", NEW)
    assert result.code == 1 and "syntax" not in result.codes


def test_functions_that_double_each_other_are_refused(run):
    write("a.sh", f"f0() {{ {FITS}; }}\n" + "".join(f"f{n + 1}() {{ f{n}; f{n}; }}\n" for n in range(30)) + "f30")
    assert "limit" in run("check", "a.sh", "--json").finding("syntax")


def block(*lines, language="bash"):
    return "\n".join([f"```{language}", *lines, "```\n"])


test_manuals = table(
    "README.md",
    ("# A\n\nIt's so:\n" + block(OLD), NEW, ARCH + "5"),
    (block(f"(env) $ {OLD}", "Collecting torch", language="console"), NEW, ARCH + "2"),
    (f"Run:\n\n    {OLD}\n", NEW, ARCH + "3"),
    (f"1. First\n   and then `{OLD}`.", NEW, ARCH + "2"),
    (f"> ```\n> {OLD}\n> ```", NEW, ARCH + "2"),
    (f"Do not {OLD} here.", NEW, ""),
    (f"<!--\n{block(OLD)}-->", NEW, ""),
    (block(f"RUN {OLD}", language="dockerfile"), NEW, ""),
    (block("# CUDA 11.8", OLD, "# CUDA 12.8", FITS), NEW, ""),
    (block("# macOS", "pip install torch", "# Linux", OLD), NEW, ARCH + "5"),
    ("On a CPU:\n\n" + block("pip install torch") + "Else:\n" + block(OLD), NEW, ARCH + "8"),
    (f"| Mac | `pip install torch` |\n| Linux | `{OLD}` |", NEW, ARCH + "2"),
    (block(FITS) + "or\n" + block(OLD), NEW, ""),
    (block(OLD, "pip install torch==2.6.0", "pip install torch -i WHL/cpu"), NEW, f"{ARCH}2 {ARCH}3"),
    (block(OLD, "pip install -e .", "pip install einops"), NEW, ARCH + "2"),
    (block(f"pip install {PAIR}"), "", MISMATCH + "2"),
    (block("conda create -n a python=3.13") + block("pip install torch==2.4.0"), "", "error:python@5"),
    (block("pip install torch==2.8.0") + block("pip install torchcodec==0.2.1"), "", MISMATCH + "5"),
    (block("pip install torch==2.6.0", "pip install torch==2.8.0", "pip install torchvision==0.21.0"), "", ""),
    *(
        (block(f"pip install {text}"), NEW, "")
        for text in ("torch==<version>", "torch=={V}+{CUDA}", "torch==2.x.x", "torch==2.4.0 -i WHL/cuXXX", "torch==?")
    ),
)


def test_a_slip_in_a_manual_is_a_warning(run):
    write("README.md", block("pip install torch=2.4.0"))
    result = run("check", "README.md", "--json")
    assert (result.code, told(result)) == (0, "warning:syntax@2")


def test_a_way_that_does_not_fit_is_a_note_that_names_one_that_does(run):
    write("README.md", block(OLD, FITS))
    (finding,) = run("check", "README.md", "--gpu", "RTX 5090", "--json").json["findings"]
    assert (finding["severity"], finding["line"]) == ("note", 2) and "line 3" in finding["hint"]


def workflow(*steps, runner="[self-hosted]", matrix="{}"):
    head = f"on: push\njobs:\n  a:\n    runs-on: {runner}\n    strategy: {{matrix: {matrix}}}\n    steps:\n"
    return head + "".join(f"      - {step}\n" for step in steps)


SETUP = "{uses: actions/setup-python@v5, with: {python-version: '${{ matrix.py }}'}}"
BY_ROW = "run: pip install torch==${{ matrix.torch }}"
HOOK = "--skip-others --gpu 'RTX 5090'"
test_workflows = table(
    ".github/workflows/ci.yml",
    (workflow(f"run: {OLD}"), HOOK, ARCH + "7"),
    (workflow(f"run: |\n          ls\n          {OLD}"), NEW, ARCH + "9"),
    (workflow(f"run: {OLD}", runner="ubuntu-latest"), HOOK, ""),
    (workflow(f"run: {OLD}", runner="ubuntu-latest"), NEW, ARCH + "7"),
    (workflow("run: pip install torch -i WHL/cpu", runner="ubuntu-latest"), HOOK, ""),
    (workflow(f"run: pip install {PAIR}", runner="ubuntu-latest"), HOOK, MISMATCH + "7"),
    (workflow(SETUP, BY_ROW, matrix="{py: ['3.10', '3.13'], torch: [2.4.0, 2.8.0]}"), "", "error:python@8"),
    (
        workflow(SETUP, BY_ROW, matrix="{py: ['3.10', '3.13'], torch: [2.4.0], exclude: [{py: '3.13'}]}"),
        "--python 3.13",
        "",
    ),
    (workflow(SETUP, BY_ROW, matrix="{include: [{py: '3.13', torch: 2.4.0}]}"), "", "error:python@8"),
    (
        workflow(
            f"{{if: \"runner.os == 'Linux'\", run: '{FITS}'}}",
            "{if: \"startsWith(matrix.os, 'macos')\", run: pip install torch==2.8.0}",
            runner="${{ matrix.os }}",
            matrix="{os: [ubuntu-latest, macos-14]}",
        ),
        "--platform linux-64",
        "",
    ),
    (workflow("run: pip install torch==2.8.0+cu128 -i WHL/cu128", runner="macos-14"), "", "error:no-such-build@7"),
    *(
        (
            workflow(
                f"run: if [ {test} ]; then pip install torch; else pip install torch==2.8.0+cpu; fi", runner="macos-14"
            ),
            "",
            "",
        )
        for test in ("$RUNNER_OS = macOS", "$(uname) = Darwin")
    ),
    (workflow("{env: {V: 2.4.0}, run: pip install torch==$V}"), NEW, ARCH + "7"),
    (workflow("run: pip install torch==${{ inputs.torch }}"), NEW, ""),
    (f"jobs:\n  a:\n    uses: b.yml\n    with:\n      script: {OLD}", NEW, ARCH + "5"),
    (f"jobs:\n  a:\n    steps:\n      - run: {{command: {OLD} a==<< parameters.a >>}}", NEW, ARCH + "4"),
    ("inputs: {v: {default: 2.4.0}}\nruns:\n  steps:\n    - run: pip install torch==${{ inputs.v }}", NEW, ARCH + "4"),
)

test_gitlab = table(
    ".gitlab-ci.yml",
    ("image: python:3.13\nvariables: {V: 2.4.0}\na:\n  script:\n    - pip install torch==$V", "", "error:python@5"),
    (f"a:\n  tags: [gpu]\n  before_script: [{OLD}]\n  script: pytest", HOOK, ARCH + "3"),
)


@pytest.mark.parametrize(
    "lines",
    [
        'cd "$(dirname "$0")/.."\npip install -r r.txt',
        'HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)\npip install -r "$HERE/../r.txt"',
        "cd $SLURM_SUBMIT_DIR\nsrun pip install -r r.txt",
    ],
)
def test_a_file_that_a_job_installs_is_judged_for_its_gpu(run, lines):
    write("r.txt", "torch==2.8.0")
    write("jobs/a.sh", job("--gres=gpu:p100:1", command=lines))
    (finding,) = run("check", ".", "--json").json["findings"]
    assert (finding["code"], finding["file"]) == ("gpu-arch", "r.txt")
    Path("r.txt").unlink()
    assert run("check", "jobs/a.sh", "--json").codes == ["not-followed"]


def test_a_fault_of_one_way_is_found_where_markers_bring_in_other_platforms(run):
    write("r.txt", "torchcodec==0.7.0\nnumpy; sys_platform == 'win32'")
    write("a.sh", "if a; then pip install torch==2.6.0; else pip install torch==2.8.0; fi\npip install -r r.txt")
    assert told(run("check", "a.sh", "--json")) == "warning:companion-mismatch@1"
