"""`check` on requirements files, and the rules that all formats share."""

from checking import table, told, write

from resolver.matrix import extensions
from resolver.matrix.check_data import load_check_data
from resolver.simulation.scenario import Scenario

FLASH = "https://example.org/flash_attn-2.7.4.post1%2Bcu12torch2.5cxx11abiFALSE-cp311-cp311-linux_x86_64.whl"
TORCH = "WHL/cu118/torch-2.3.0%2Bcu118-cp310-cp310-linux_x86_64.whl"

test_forms = table(
    "requirements.txt",
    ("# was torch==1.13.0+cu116\ntorchmetrics==1.2\npytorch_lightning\naccelerate[torch]", "--gpu K80", ""),
    ("Torch == 2.8.0  # why\nTorchVision[a,b] ==0.21.0", "", "error:companion-mismatch@2"),
    ("torch (==2.8.0)\ntorchvision===0.21.0", "", "error:companion-mismatch@2"),
    (
        "torch==2.8.0 \\\n  --hash=sha256:00\ntorchvision==0.21.0 \\\n  --hash=sha256:00",
        "",
        "error:companion-mismatch@3",
    ),
    (
        "torch==2.8.0\ngit+https://example.org/a.git@v1#egg=a\n-e .[dev]\nvendor/ops\nb@https://example.org/b.zip",
        "",
        "",
    ),
    ("torch @ git+https://example.org/pytorch.git\ntorchvision==0.21.0", "--gpu K80", ""),
    ("torch==2.4.0+cu121\n--pre --extra-index-url=WHL/cu121/  # gpu", "", ""),
    ("--extra-index WHL/cu121\ntorch==2.4.0+cu121\ntorch==2.4.0+cu121", "", ""),
    ("torch==2.4.0+cu121 --index-url WHL/cu121", "", "warning:ignored-option@1 warning:missing-index@1"),
    ("torch>=2.2.0+cu121", "", "warning:legacy-range@1"),
    ("six @ file:///b/six_1/work\na @ file:///b/a_1/work\ntorch==2.8.0", "", "warning:local-freeze@1"),
    ("torch=2.8.0\nnumpy", "", "error:syntax@1"),
    ("torch==2.8.0; sys_platform == linux", "", "error:syntax@1"),
    ("--no-deps\ntorch==2.8.0", "", "error:syntax@1"),
    ("-r gone.txt", "", "warning:not-followed@1"),
    ("torch==${V}\n--extra-index-url ${INDEX}", "--gpu K80", ""),
    ("pytorch==2.1.0", "", "warning:wrong-name@1"),
    ("torch==2.4.0\ntorch==2.5.0", "", "error:conflict@2"),
)

test_markers = table(
    "requirements.txt",
    (
        '--extra-index-url WHL/cu121\ntorch==2.4.1+cu121; sys_platform != "darwin"\n'
        'torch==2.4.1; sys_platform == "darwin"',
        "--gpu A100",
        "",
    ),
    (
        'torch==2.8.0; os_name == "posix"\ntorch==2.7.0; os_name == "nt"\ntorchvision==0.23.0',
        "",
        "error:companion-mismatch@3",
    ),
    ('torch==2.8.0; os_name == "posix"\ntorch==2.7.0; os_name == "nt"\ntorchvision==0.23.0', "--platform linux-64", ""),
    ('--extra-index-url WHL/cu128\ntorch==2.8.0+cu128\nxformers; sys_platform != "linux"', "", ""),
    ('torch==2.2.2\nnumpy<2; python_version < "3.13"\nnumpy>=2.1; python_version >= "3.13"', "", ""),
    ('torch==2.4.1; python_version < "3.9"\ntorch==2.8.0; python_version >= "3.9"', "--python 3.8", ""),
)

test_builds = table(
    "requirements.txt",
    ("torch==2.1", "--gpu A100 --python 3.12", "error:python@1"),
    ("torch==2.0.1", "--gpu H100", "error:gpu-arch@1"),
    ("torch==2.8.0", "--gpu H100 --gpu P100", "error:gpu-arch@1"),
    ("torch==2.8.0", "--driver 470", "error:driver@1"),
    ("torch==2.8.0", "--glibc 2.17", "error:glibc@1 error:known-issue@1"),
    ("torch==2.8.0", "--gpu cpu --driver 470", ""),
    ("torch==2.8.0", "--gpu mps", ""),
    ("torch==2.8.0", "--platform win-64", ""),
    ("torch==2.8.0", "--gpu MI300X", "error:accelerator@1"),
    ("torch==2.8.0\npywin32==306", "--gpu A100", "error:cpu-build@1"),
    ("-i WHL/rocm6.4\ntorch==2.8.0+rocm6.4\ntorchvision==0.23.0", "--gpu MI300X", ""),
    ("-i WHL/rocm6.4\ntorch==2.8.0+rocm6.4", "", ""),
    ("-i WHL/rocm6.4\ntorch==2.8.0+rocm6.4", "--gpu A100", "error:accelerator@2"),
    ("-i WHL/xpu\ntorch==2.8.0+xpu", "--gpu xpu", ""),
    ("-i WHL/cpu\ntorch==2.8.0", "--gpu A100", "error:cpu-build@2"),
    ("-i WHL/cpu\ntorch==2.8.0", "--gpu mps", ""),
    ("-i WHL/cpu\ntorch==2.8.0+cpu", "--platform osx-arm64", "error:no-such-build@2"),
    ("-i WHL/cu118\ntorch==2.8.0+cu118", "", "error:no-such-build@2"),
    ("-i WHL/cu124\ntorch==2.8.0", "", "error:no-such-build@2"),
    ("torch==2.3.2", "", "error:no-such-build@1"),
    ("torch==1.8.2", "", "error:no-such-build@1"),
    ("-f WHL/lts/1.8/torch_lts.html\ntorch==1.8.2+cu111\ntorchvision==0.9.2+cu111\ntorchaudio==0.8.2", "", ""),
    (TORCH, "--gpu 'RTX 5090'", "error:gpu-arch@1"),
    (TORCH, "--python 3.11", "error:python@1"),
    (TORCH, "--platform win-64", "error:platform@1"),
    ("https://example.org/torch-2.3.0-cp310-cp310-linux_aarch64.whl", "--gpu 'Jetson AGX Orin'", ""),
    ("torch==1.4.0\ntorchvision==0.5.0", "--gpu V100 --strict", ""),
    ("torch==1.4.0", "--gpu A100", "warning:gpu-cuda@1"),
    ("torch==9.0.0\ntorchvision==0.21.0", "--gpu K80 --strict", ""),
    ("-i WHL/cu134\ntorch==2.16.0+cu134", "--gpu H100 --strict", ""),
    ("torch==2.16.0\ntorchvision==0.99.0", "--strict", ""),
    ("--pre\n-i WHL/nightly/cu128\ntorch==2.8.0.*\ntorchvision==0.22.*", "--gpu K80", ""),
    ("torch==2.6.0a0+ecf3bae40a.nv25.1\ntorchvision==0.20.0a0", "--gpu K80", ""),
)

test_ranges = table(
    "requirements.txt",
    ("torch\ntorchvision\ntorchaudio", "--gpu H100", ""),
    ("torch>=2.0", "", ""),
    ("torch", "--gpu V100", "warning:gpu-arch@1"),
    ("torch>=2.3", "--gpu 'RTX 5090'", "warning:gpu-arch@1"),
    ("torch>=2.3,<2.7", "--gpu 'RTX 5090'", "error:gpu-arch@1"),
    ("torch>=2.8", "--gpu P100", "error:gpu-arch@1"),
    ("torch", "--python 3.8", ""),
    ("torch", "--python 3.19", "warning:python@1"),
    ("torch>=2.3\ntorchvision==0.22.1", "--gpu 'RTX 5090'", "error:gpu-arch@1"),
    ("torchvision==0.22.1", "--gpu 'RTX 5090'", "warning:gpu-arch@1"),
)

test_indexes = table(
    "requirements.txt",
    ("--extra-index-url WHL/cu118\ntorch==2.4.1+cu121", "", "error:wrong-index@2"),
    ("--extra-index-url WHL/torch_stable.html\ntorch==2.3.1+cu121", "", "error:wrong-index@1"),
    ("-f WHL/cu118\ntorch==2.4.1", "", "warning:wrong-index@1"),
    ("-f WHL/cu121/torch/\ntorch==2.4.1+cu121\ntorchvision==0.19.1+cu121", "", "warning:missing-index@3"),
    ("-f https://example.org/pytorch-wheels/cu121\ntorch==2.4.1+cu121", "", ""),
    ("--extra-index-url WHL/cu128\ntorch==2.7.1\ntorchvision", "--gpu 'RTX 5090'", ""),
    ("--extra-index-url WHL/cpu\n--extra-index-url WHL/cu128\ntorch==2.7.1", "--gpu 'RTX 5090'", ""),
    ("--extra-index-url WHL/cu118\ntorch==2.8.0", "", "warning:index-ignored@2"),
    ("--extra-index-url https://example.org/llama/whl/cu128\ntorch==2.7.1", "--gpu 'RTX 5090'", "error:gpu-arch@2"),
    ("-i https://example.org/simple\ntorch==2.7.1", "--gpu 'RTX 5090'", "error:gpu-arch@2"),
    ("-i https://example.org/jp6/cu126\ntorch==2.8.0", "--gpu 'Jetson AGX Orin'", ""),
    ("-f WHL/torch_stable.html\ntorch==2.3.1", "", ""),
    ("-i WHL/cu128\n--extra-index-url https://example.org/simple\ntorch==2.8.0\nflask", "", ""),
    ("-i WHL/cu128\ntorch==2.8.0\nnumpy\npillow", "", ""),
)

test_companions = table(
    "requirements.txt",
    ("torch==2.0.1\ntorchaudio==2.0.2\nnumpy<2", "", ""),
    ("torch==2.0.1\ntorchaudio==2.0.1", "", "error:companion-mismatch@2"),
    ("torch==2.12.0\ntorchaudio==2.11.0\ntorchcodec==0.17.0", "", ""),
    ("torch==2.8.0\ntorchaudio==2.11.0", "", "error:companion-mismatch@2"),
    ("torch==2.8.0\ntorchaudio>=2.0", "", "warning:companion-mismatch@2"),
    ("torch==2.8.0\ntorchaudio", "--python 3.9", ""),
    ("-i WHL/cu121\ntorch==2.5.1\ntorchaudio", "", ""),
    ("torch==2.8.0\ntorchcodec", "", "warning:companion-mismatch@2"),
    ("torch>=2.8\ntorchcodec==0.7.0", "", "warning:companion-mismatch@2"),
    ("torch==2.3.0\ntorchvision>=0.20", "", "error:companion-mismatch@2"),
    ("torchvision==0.21.0\ntorchaudio==2.8.0", "", "error:companion-mismatch@2"),
    (
        "--extra-index-url WHL/cu118\n--extra-index-url WHL/cu121\ntorch==2.4.1+cu121\ntorchvision==0.19.1+cu118",
        "",
        "error:companion-mismatch@4",
    ),
    ("-f WHL/torch_stable.html\ntorch==2.3.1+cpu\ntorchvision==0.18.1+cu121", "", "error:companion-mismatch@3"),
    ("torch==2.4.1+cu118\ntorchvision==0.19.1", "", "warning:missing-index@1"),
)

test_libraries_and_extensions = table(
    "requirements.txt",
    ("torch==2.5.1\nnvidia-cudnn-cu12==8.9.2.26\ntriton==2.1.0", "", "error:cuda-libraries@2 error:cuda-libraries@3"),
    ("torch==2.5.1\nnvidia-cudnn-cu12>=9\nnvidia-ml-py==12.0\ntriton", "", ""),
    ("torch==2.5.1\nnvidia-cudnn-cu12>=9.5", "--platform win-64", ""),
    ("torch==2.5.1\nnvidia-nccl-cu11==2.14.3", "", "warning:cuda-libraries@2"),
    ("torch==2.4.0\nnvidia-cuda-runtime-cu12==12.4.99\n    # via torch", "", "warning:cuda-libraries@1"),
    ("torch==2.5.1\ntriton==3.1.0", "--platform osx-arm64", "error:platform@2"),
    ("torch==2.1.2\nnumpy==2.0.1", "", "error:known-issue@2"),
    ("torch==2.1.2\nnumpy==2.0.1", "--allow numpy2", ""),
    ("torch==2.1.2\nnumpy>=1.20", "--python 3.8", ""),
    ("torch==2.1.2\nnumpy~=1.24", "", ""),
    ("torch==2.1.2\ntorchvision", "", "warning:known-issue@1"),
    (f"torch==2.6.0\n{FLASH}", "", "error:extension-abi@2"),
    (f"torch>=2.5\n{FLASH}", "", "warning:extension-abi@2"),
    (f"-i WHL/cu118\ntorch==2.5.1\n{FLASH}", "", "error:extension-abi@3"),
    (f"torch==2.5.1\n{FLASH}", "--python 3.12", "error:python@2"),
    ("torch==2.5.1\nflash-attn==2.7.4.post1", "--gpu T4", "error:extension-gpu@2"),
    ("torch==2.4.0\ntorch-scatter==2.1.2+pt23cu121", "", "error:extension-abi@2"),
    ("torch==2.4.0\nllama-cpp-python==0.3.1+cu118\npkg[cu13]", "", ""),
    ("-f https://data.pyg.org/whl/torch-2.3.0+cu121.html\ntorch==2.4.0\ntorch-scatter", "", "error:extension-abi@3"),
    ("-f https://data.pyg.org/whl/torch-2.3.0+cu121.html\ntorch==2.3.1\ntorch-scatter", "", ""),
    ("torch==2.7.1\nvllm==0.11.0", "", "error:extension-abi@2"),
    ("torch==2.5.1\nxformers", "", ""),
    ("torch==2.8.0\nonnxruntime-gpu", "", "warning:extension-abi@2"),
)


def test_includes_share_options_and_report_their_own_lines(run):
    write("gpu/main.txt", "--extra-index-url WHL/cu126\n-r ../base.txt\n-c pins.txt\n-r main.txt")
    write("base.txt", "tqdm\ntorch\ntorchvision==0.21.0\n-r gpu/main.txt")
    write("gpu/pins.txt", "torch==2.8.0+cu126\ntorchaudio==2.0.1")
    result = run("check", "gpu/main.txt", "--json")
    assert told(result) == "error:companion-mismatch@3"
    assert result.json["findings"][0]["file"] == "base.txt"


def test_a_file_named_for_the_cpu_is_meant_so(run):
    for name in ("requirements-cpu.txt", "docs/requirements.txt"):
        write(name, "-i WHL/cpu\ntorch==2.8.0+cpu")
        assert run("check", name, "--gpu", "A100", "--strict", "--skip-others").code == 0
        assert run("check", name, "--gpu", "A100").code == 1


test_slips_and_limits_of_rules = table(
    "requirements.txt",
    ("-i WHL/cu121\ntorch==2.4.0+cu12.1", "", "error:no-such-build@2"),
    ("-i WHL/cuda12.1\ntorch==2.4.0", "", "warning:wrong-index@1"),
    ("-i https://download.pytorch.org/cu121\ntorch==2.4.0+cu121", "", "warning:wrong-index@1"),
    ("-f WHL/torch_stable.html\ntorch==2.4.0+cu121", "", "error:wrong-index@2"),
    ("-f WHL/torch_stable.html\ntorch==2.3.1+cu121", "", ""),
    ("-f WHL/torch_stable.html\ntorch==2.5.1", "--gpu A100", ""),
    ("torch==2.4.0\nappnope==0.1.4", "--gpu A100", ""),
    ("torch==2.4.0\npywin32==306", "--platform linux-64", "error:platform@2"),
    ("torch==2.4.0\npywin32==306; os_name == 'nt'", "--platform linux-64", ""),
    ("torchcodec==0.7.0", "", ""),
    ("torch====1.6.s4", "", "error:syntax@1"),
    ("-f WHL/torch_stable.html\ntorchvision==0.18.1+cu121", "", ""),
    ("torch==2.4.0\nflash-attn==2.6.3", "--glibc 2.31", ""),
    ("torch==2.4.0\nflash-attn>=2.6.3", "--glibc 2.31", "warning:known-issue@1"),
    ("torch==2.7.1\nflash-attn==2.7.4.post1", "--glibc 2.31", "warning:known-issue@1"),
    ("torch==2.6.0\nflash-attn==2.8.3", "", "warning:known-issue@2"),
    ("torch==2.6.0\nflash-attn==2.7.4.post1", "", ""),
)


def test_the_marker_of_every_package_with_a_rule_is_evaluated(known):
    names = [*extensions.load_extensions().by_name, *known.matrix.companions.names]
    names += [row["package"] for row in load_check_data()["constrained"]]
    assert [name for name in names if not Scenario.evaluates_marker(name)] == []
