"""`check` on Dockerfiles."""

import pytest
from checking import table, told, write

SLIM = "FROM python:3.11-slim\n"
DEVEL = "FROM nvidia/cuda:11.8.0-devel-ubuntu22.04\n"
IMAGE = "FROM pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime\n"
PAIR = "torch==2.8.0 torchvision==0.21.0"
MISMATCH = "error:companion-mismatch@"
NEW = "--gpu 'RTX 5090'"

test_syntax = table(
    "Dockerfile",
    (
        SLIM + "RUN a && \\  \n# note \\\n\n  pip install \\\n  torch==2.8.0 \\\n  'torchvision==0.21.0'; b",
        "",
        MISMATCH + "7",
    ),
    (SLIM + f"RUN --mount=type=cache,target=/c \\\n X=1 sudo -H python3 -m pip -q install {PAIR}", "", MISMATCH + "3"),
    (SLIM + 'RUN ["pip", "install", "torch==2.8.0", "torchvision==0.21.0"]', "", MISMATCH + "2"),
    (SLIM + f"RUN <<EOF\nset -e\n/opt/env/bin/pip install \\\n {PAIR}\nEOF\nCMD x", "", MISMATCH + "5"),
    (SLIM + f"RUN cat <<EOF > a.py\npip install {PAIR}\nEOF", "", ""),
    (SLIM + f'RUN bash -c "pip install {PAIR}"', "", MISMATCH + "2"),
    (SLIM + f"RUN conda run -n a pip install {PAIR}", "", MISMATCH + "2"),
    (f"# escape=`\n{SLIM}RUN pip install `\n {PAIR}", "", MISMATCH + "4"),
    (SLIM + f"RUN echo pip install {PAIR} # pip install {PAIR}\nLABEL a='pip install {PAIR}'", "", ""),
    (SLIM + "RUN pip install torch==2.8.0 torchvision>=0.30", "", ""),
    (SLIM + "RUN pip install torch==$(python -c \"print('it\\'s')\") torchvision==0.21.0\nRUN echo 'open", NEW, ""),
    (SLIM + "RUN pip install \\\n torch\n torchvision", "", "error:syntax@4"),
    ("FROM {{ base }}\n{% if a %}\nRUN pip install torch\n{% endif %}", "", ""),
)

test_variables = table(
    "Dockerfile",
    (f'ARG V="2.7.1"\n{SLIM}ARG V\nRUN pip install torch==$V', NEW, "error:gpu-arch@4"),
    (f'ARG V="2.7.1"\n{SLIM}RUN pip install torch==$V', NEW, ""),
    ("FROM python:3.11 AS a\nARG V=2.7.1\nFROM a\nRUN pip install torch==$V", NEW, "error:gpu-arch@4"),
    (SLIM + "ARG V\nRUN pip install torch==${V}", NEW, ""),
    (SLIM + "ENV V 2.7.1\nRUN pip install torch==${V:-2.8.0}", NEW, "error:gpu-arch@3"),
    (SLIM + "ARG C=12.8.1\nRUN M=${C%.*} && pip install torch==2.7.1 -i WHL/cu${M/./}", NEW, ""),
    (SLIM + "ARG C=12.6.1\nRUN M=${C%.*} && pip install torch==2.7.1 -i WHL/cu${M/./}", NEW, "error:gpu-arch@3"),
    (SLIM + 'ARG I=""\nRUN pip install torch==2.7.1 ${I:+--index-url $I}', NEW, "error:gpu-arch@3"),
    (SLIM + 'ARG P="torch==2.8.0 torchvision==0.21.0"\nRUN pip install $P', "", MISMATCH + "3"),
    (SLIM + "ARG FLAGS\nRUN pip install torch==2.7.1+cu128 $FLAGS", NEW, ""),
    ("ARG PY=3.13\nFROM python:${PY}-slim\nRUN pip install torch==2.4.1", "", "error:python@3"),
)

test_indexes = table(
    "Dockerfile",
    (SLIM + "RUN pip install torch==2.7.1+cu128", "", "error:missing-index@2"),
    ("FROM example.org/base\nRUN pip install torch==2.7.1+cu128", "", "warning:missing-index@2"),
    (SLIM + "COPY pip.conf /etc/\nRUN pip install torch==2.7.1+cu128", "", "warning:missing-index@3"),
    (SLIM + "RUN pip install a -i WHL/cu128 && pip install torch==2.7.1", NEW, "error:gpu-arch@2"),
    (SLIM + "ENV PIP_EXTRA_INDEX_URL=WHL/cu128\nRUN pip install torch==2.7.1", NEW, ""),
    (SLIM + "RUN pip config set global.index-url WHL/cu128\nRUN pip install torch==2.7.1", NEW, ""),
    (SLIM + "ENV UV_INDEX=WHL/cu128\nRUN uv pip install --system torch==2.7.1", NEW, ""),
    (SLIM + "RUN UV_TORCH_BACKEND=cu128 uv pip install torch==2.7.1", NEW, ""),
    (SLIM + "RUN UV_TORCH_BACKEND=cu128 uv pip install a\nRUN uv pip install torch==2.7.1", NEW, "error:gpu-arch@3"),
    (SLIM + "RUN uv pip install torch==2.7.1 --torch-backend=auto", NEW, ""),
    (SLIM + "RUN uv pip install torch==2.8.0 --extra-index-url WHL/cu121", "", "error:no-such-build@2"),
    (SLIM + "RUN pip install torch-2.7.1+cu126-cp311-cp311-manylinux_2_28_x86_64.whl", NEW, "error:gpu-arch@2"),
)

test_order_and_alternatives = table(
    "Dockerfile",
    (IMAGE, NEW, "error:gpu-arch@1"),
    (IMAGE + "RUN pip install torch torchvision torchaudio", NEW, "error:gpu-arch@1"),
    (IMAGE + "RUN pip install torch==2.8.0 torchvision==0.23.0", NEW, ""),
    (IMAGE + "RUN pip install torchvision==0.23.0", "", "warning:torch-replaced@2"),
    (IMAGE + "RUN pip install torchcodec==0.7.0", "", MISMATCH + "2"),
    ("FROM nvcr.io/nvidia/pytorch:23.10-py3\nRUN pip install torch torchvision flash-attn", NEW, ""),
    (SLIM + "RUN pip install torch==2.7.1\nRUN pip install torch==2.8.0", NEW, ""),
    (SLIM + "RUN pip install torch==2.7.1 -i WHL/cu128\nRUN pip install torch==2.7.1", NEW, ""),
    (SLIM + "RUN pip install torch==2.6.0 torchvision==0.21.0\nRUN pip install torch==2.8.0", "", MISMATCH + "2"),
    (
        SLIM + "RUN pip install torchvision==0.21.0\nRUN pip uninstall -y torchvision && pip install torch==2.8.0",
        "",
        "",
    ),
    (
        SLIM
        + "RUN pip install torch==2.6.0 torchvision==0.21.0\nRUN python -m venv /b && /b/bin/pip install torch==2.8.0",
        "",
        "",
    ),
    (
        SLIM + "RUN if a; then pip install torch==2.8.0; else pip install torchvision==0.21.0 -i WHL/cpu; fi",
        NEW,
        "",
    ),
    (SLIM + f"RUN case $A in a) pip install torch==2.6.0;; b) pip install {PAIR};; esac", "", MISMATCH + "2"),
    (
        SLIM + "RUN pip install torch==2.8.0+cu118 -i WHL/cu118 || pip install torch==2.8.0",
        "",
        "warning:no-such-build@2",
    ),
    (
        "ARG K=gpu\nFROM python:3.11 as cpu\nRUN pip install torch -i WHL/cpu\n"
        "FROM python:3.11 AS gpu\nRUN pip install torch==2.8.0\nFROM ${K}",
        NEW,
        "",
    ),
    (
        f"FROM python:3.11 AS a\nRUN pip install torch==2.8.0\n{SLIM}RUN pip install torch==2.7.1",
        NEW,
        "error:gpu-arch@4",
    ),
    (
        DEVEL + "RUN conda install -y pytorch=2.3.1 pytorch-cuda=12.4 'mkl<2024' -c pytorch -c nvidia",
        "",
        "error:cpu-build@2",
    ),
    (DEVEL + "RUN mamba create -n a python=3.13 && /c/envs/a/bin/pip install torch==2.4.1", "", "error:python@2"),
)

test_base_images = table(
    "Dockerfile",
    (DEVEL + "RUN pip install torch==2.8.0", "--gpu A100 --driver 570.86", ""),
    (DEVEL + "RUN apt-get install python3-pip && pip3 install torch==2.16.0", "", "error:python@2"),
    (DEVEL + "RUN apt-get install python3-pip python3.12 && pip3 install torch==2.16.0", "", ""),
    (DEVEL + "RUN python3.13 -m pip install torch==2.4.1", "", "error:python@2"),
    (DEVEL + "RUN pip install torch==2.8.0 && pip install --no-build-isolation ./ops", "", "warning:base-image@2"),
    (SLIM + "RUN pip install torch==2.5.1 && pip install flash-attn==2.7.4.post1", "", "warning:base-image@2"),
    (IMAGE + "RUN conda install cuda-nvcc && pip install flash-attn==2.7.4.post1", "", ""),
    (
        "FROM nvidia/cuda:11.3.1-runtime-ubuntu18.04\nRUN pip install torch==2.8.0",
        "",
        "error:glibc@2 error:known-issue@2",
    ),
    (
        "FROM nvidia/cuda:13.0.0-devel-ubuntu24.04 AS a\n" + SLIM + "RUN pip install torch==2.8.0",
        "--gpu T4 --driver 570.86",
        "",
    ),
    ("FROM nvidia/cuda:13.0.0-devel-ubuntu24.04\nRUN make", "--gpu 'RTX 4090' --driver 525", ""),
    ("FROM alpine\nRUN pip install flask", "", ""),
    (SLIM + "RUN pip install torch==2.8.0", "--gpu A100 --platform win-64", ""),
    (SLIM + "RUN pip install torch==2.8.0", "--gpu GH200", "error:cpu-build@2"),
)


@pytest.mark.parametrize(
    ("lines", "is_followed"),
    [
        ("COPY reqs/r.txt /tmp/a.txt\nRUN pip install -r /tmp/a.txt", True),
        ("WORKDIR /app\nCOPY . .\nRUN cd reqs && pip install -qr r.txt", True),
        ("COPY reqs/*.txt /r/\nRUN uv pip sync /r/r.txt", True),
        ("RUN --mount=type=bind,source=reqs/r.txt,target=/r.txt pip install -r /r.txt", True),
        ("RUN git clone x && pip install -r reqs/r.txt", False),
        ("COPY . .\nRUN sed -i /torch/d reqs/r.txt && pip install -r reqs/r.txt", False),
        ("COPY --from=a /reqs/r.txt /r.txt\nRUN pip install -r /r.txt", False),
    ],
)
def test_a_file_is_followed_only_where_its_source_is_plain(run, lines, is_followed):
    write("reqs/r.txt", "torch==2.8.0\ntorchvision==0.21.0")
    write("docker/Dockerfile", SLIM + lines)
    result = run("check", "docker/Dockerfile", "--json")
    assert [(each["file"], each["line"]) for each in result.json["findings"]] == [("reqs/r.txt", 2)] * is_followed


def test_the_commands_index_serves_the_file_that_it_installs(run):
    write("r.txt", "torch==2.7.1+cu128")
    write("Dockerfile", SLIM + "COPY r.txt .\nRUN pip install -r r.txt --extra-index-url WHL/cu128")
    assert told(run("check", "Dockerfile", "--json")) == ""


def test_conda_files_and_uv_projects_are_followed(run):
    write("env.yml", "channels: [conda-forge]\ndependencies:\n  - pytorch-cpu")
    write(
        "pyproject.toml",
        '[project]\nname = "a"\n[project.optional-dependencies]\nold = ["torch==2.7.1"]\nnew = ["torch==2.8.0"]',
    )
    for command, expected in (
        ("mamba env update --file $F", "error:cpu-build@3"),
        ("uv sync --extra old", "error:gpu-arch@4"),
        ("uv sync --extra new", ""),
    ):
        write("Dockerfile", f"{SLIM}ARG F=env.yml\nCOPY . .\nRUN {command}")
        assert told(run("check", "Dockerfile", "--json", "--gpu", "RTX 5090")) == expected


TWO = "FROM a\nRUN conda create -n old python=3.9 && conda create -n new python=3.13\n"
test_ways_to_run_pip = table(
    "Dockerfile",
    *(
        (f"{SLIM}RUN {start} install {PAIR}", "", MISMATCH + "2")
        for start in (
            "python -mpip",
            "timeout 60 pip",
            "sudo -u me -H X=1 pip",
            "poetry run pip",
            "uv run python -m pip",
        )
    ),
    (SLIM + "RUN pip install\xa0torch==2.4.0", "", "error:syntax@2"),
    (f"{SLIM}RUN pip install {PAIR} || exit 1", "", MISMATCH + "2"),
    (SLIM + "RUN uv venv --python 3.13 && uv pip install torch==2.4.0", "", "error:python@2"),
    (TWO + "RUN pip install torch==2.4.0", "", "error:python@3"),
    *(
        (f"{TWO}{start} install torch==2.4.0", "", "")
        for start in (
            "RUN conda run -n old pip",
            "RUN /opt/conda/envs/old/bin/pip",
            "RUN conda activate old && pip",
            "ENV PATH=/opt/conda/envs/old/bin:$PATH\nRUN pip",
            'SHELL ["conda", "run", "-n", "old", "sh", "-c"]\nRUN pip',
        )
    ),
)

FIRST = SLIM + "RUN pip install torch==2.4.0 torchvision\nRUN pip install "
test_later_steps = table(
    "Dockerfile",
    (FIRST + "torch==2.5.1", "", "warning:companion-mismatch@3"),
    (FIRST + "-U torch==2.5.1 torchvision", "", ""),
    (FIRST + "torch==2.5.1 torchvision", "", ""),
    (FIRST + "triton==2.1.0", "", "warning:cuda-libraries@3"),
    (FIRST + "triton==3.0.0", "", ""),
)


@pytest.mark.parametrize(
    "text",
    [
        SLIM + "RUN poetry add torch==2.4.0",
        SLIM + "RUN $PIP install torch==2.4.0",
        SLIM + "ARG V\nRUN pip install torch==$V",
        SLIM + "RUN pip install torch==2.4.0+mine",
        "FROM nvcr.io/nvidia/pytorch:22.12-py3",
    ],
)
def test_a_torch_that_is_not_checked_is_said_to_be(run, text):
    write("Dockerfile", text)
    result = run("check", "Dockerfile", "--json", "--gpu", "B200")
    assert result.code == 0 and set(result.codes) == {"not-checked"}
    assert "nothing wrong found." not in run("check", "Dockerfile", "--gpu", "B200").err
