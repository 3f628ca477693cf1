import re

import pytest


def explain(run, words):
    return run("explain", "--json", *(word.replace("_", " ") for word in words.split()))


@pytest.mark.parametrize(
    ("words", "build"),
    [
        ("--torch 2.11.0 --gpu V100 --driver 580", "2.11.0+cu126"),
        ("--torch 2.4.1 --gpu A100 --driver 470", "2.4.1+cu118"),
        ("--torch latest --gpu H100 --driver 535", "2.14.1+cu126"),
        ("--torch 2.7.1 --gpu RTX_4090 --platform win-64", "2.7.1+cu126"),
        ("--torch 2.8.0 --gpu GTX_1080_Ti", "2.8.0+cu126"),
        ("--torch 2.8.0 --gpu V100 --gpu RTX_5090", "2.8.0+cu128"),
        # PyPI's variant beats a newer one that the driver supports, and an older one.
        ("--torch 2.9.1 --gpu H100 --driver 580", "2.9.1+cu128"),
        ("--torch 2.4.1 --gpu H100", "2.4.1+cu121"),
        # Without PyPI's: the newest CUDA that the driver fully supports, else the oldest.
        ("--torch 2.11.0 --gpu H100 --driver 570.124.06", "2.11.0+cu128"),
        ("--torch 2.11.0 --gpu H100 --driver 575.57.08", "2.11.0+cu129"),
        ("--torch 2.11.0 --gpu H100 --driver CUDA_12.2", "2.11.0+cu126"),
        ("--torch 1.12.1 --gpu A100", "1.12.1+cu113"),
        # A known issue demotes PyPI's variant, or rules it out.
        ("--torch 2.0.1 --gpu RTX_4090", "2.0.1+cu118"),
        ("--torch 2.0.1 --gpu RTX_4090 --allow cu117-ada-cufft", "2.0.1+cu117"),
        ("--torch 1.8.0 --gpu T4", "1.8.0+cu111"),
        ("--torch 1.8.1 --gpu P100 --cuda 11.1 --allow cu111-pascal-cublas", "1.8.1+cu111"),
        # Native kernels beat PTX, and known architectures beat unknown ones.
        ("--torch 1.8.1 --gpu A100 --platform win-64", "1.8.1+cu111"),
        ("--torch 2.8.0 --gpu RTX_4090 --platform win-64", "2.8.0+cu126"),
        # cu118 lists sm_37 to the end, but cuDNN 9 does not.
        ("--gpu K80", "2.3.1+cu118"),
        ("--gpu H100 --glibc 2.17", "2.6.0+cu124"),
        ("--gpu H100 --python 3.8", "2.4.1+cu121"),
        ("--gpu GTX_1080 --wheels pypi", "2.7.1+cu126"),
        ("--torch 2.1 --gpu H100", "2.1.2+cu121"),
        ("--torch 2.10 --gpu H100", "2.10.0+cu128"),
        ("--torch >=2.4,<2.9 --gpu H100", "2.8.0+cu128"),
        ("--torch 2.8.0+cu129 --gpu H100", "2.8.0+cu129"),
        ("--torch 2.10.0 --gpu Jetson_AGX_Thor", "2.10.0+cu130"),
        ("--torch 2.12.0 --gpu Jetson_AGX_Orin", "2.12.0+cu132"),
        ("--torch 2.8.0 --gpu cpu --platform linux-64", "2.8.0+cpu"),
        ("--torch 2.8.0 --gpu mps", "2.8.0+mps"),
        # Windows numbers branch 580 up to 589.
        ("--torch 2.8.0 --gpu GTX_1080 --platform win-64 --driver 581.57", "2.8.0+cu126"),
    ],
)
def test_chooses(run, words, build):
    result = explain(run, words)
    chosen = result.json["chosen"]
    assert (result.code, f"{chosen['torch']}+{chosen['variant']}") == (0, build)
    assert all(other["findings"] for other in result.json["rejected"])


@pytest.mark.parametrize(
    ("words", "phrases"),
    [
        ("--torch 2.6.0 --gpu RTX_5090", ["RTX 5090", "sm_120", "`torch: 2.7.1` fits, with cu128"]),
        ("--torch 2.6.0 --gpu RTX_5090 --platform win-64", ["cuDNN 9.1.0.70, which ends at sm_90", "cu128"]),
        ("--torch 2.8.0 --gpu A100 --driver 470", ["has 470", "upgrade to 525.60.13", "`torch: 2.7.1`"]),
        ("--torch <2.7 --gpu RTX_5090 --platform win-64", ["`torch: 2.7.1`"]),
        ("--gpu P100 --gpu B200", ["Split the fleet", "2.14.1+cu126 for P100"]),
        ("--gpu RTX_5090 --driver 535", ["RTX 5090 (sm_120) needs driver 570", "upgrade to 570.26"]),
        ("--gpu V100 --driver 590", ["last branch for Volta is 580", "Driver branch 580"]),
        ("--torch 2.8.0 --gpu H100 --driver 525.10", ["needs driver 525.60.13"]),
        ("--torch 2.8.0 --gpu P100 --cuda 12.8", ["sm_60", "Without `cuda`, 2.8.0+cu126 fits"]),
        ("--torch 2.8.0 --gpu H100 --cuda 11.8", ["no cu118 build", "`torch: 2.7.1`"]),
        ("--torch 2.8.0 --gpu P100 --wheels pypi", ["`wheels: auto` allows 2.8.0+cu126"]),
        ("--gpu cpu --platform linux-64 --wheels pypi", ["PyPI has no CPU build"]),
        ("--gpu RTX_4090 --platform win-64 --wheels pypi", ["PyPI has no CUDA build"]),
        ("--torch 2.8.0 --gpu H100 --python 3.14", ["Python 3.14", "`python: 3.13`"]),
        ("--torch 2.8.0 --gpu H100 --glibc 2.17", ["glibc 2.28", "`torch: 2.6.0`"]),
        ("--torch 1.8.1 --gpu P100 --cuda 11.1", ["#56747", "allow: [cu111-pascal-cublas]"]),
        ("--gpu Jetson_Nano", ["JetPack"]),
        ("--torch 2.11.0 --gpu Jetson_AGX_Orin", ["sm_87", "JetPack", "2.12.1"]),
        ("--gpu g5g.xlarge", ["T4G", "built from source"]),
        ("--gpu GTX_780", ["sm_35", "built from source"]),
        ("--torch 2.8.0 --gpu RTX_5090 --python 3.14 --driver 470", ["No single change is enough"]),
        # Unknown architectures never reach past what the CUDA version supports.
        ("--torch 2.7.1 --gpu RTX_5090 --cuda 11.8", ["too old for RTX 5090"]),
    ],
)
def test_refuses_with_a_way_out(run, words, phrases):
    result = explain(run, words)
    assert (result.code, result.json["chosen"]) == (1, None)
    assert [phrase for phrase in phrases if phrase not in result.finding("no-build")] == []


@pytest.mark.parametrize(
    ("words", "code", "phrase"),
    [
        ("--gpu H100 --driver 535", "held-back", "2.16.0+cu132 needs driver 580"),
        ("--gpu H100 --driver 535", "held-back", "A driver upgrade to 580"),
        ("--gpu V100", "held-back", "no kernels for V100"),
        ("--gpu RTX_4090 --platform win-64", "held-back", "no CUDA build of torch 2.16.0"),
        ("--torch 2.8.0 --gpu H100 --driver 535.104.05", "minor-compatibility", "570.26"),
        ("--torch 2.8.0 --gpu H100 --driver 525", "driver-branch", "525.60.13"),
        ("--torch 1.13.1 --gpu H100 --platform win-64", "ptx-only", "H100"),
        ("--torch 2.7.1 --gpu RTX_5090 --platform win-64", "unknown-archs", "RTX 5090"),
        ("--torch 2.4.0 --gpu T4 --platform win-64", "known-issue", "libomp140"),
        ("--torch 2.2.2 --gpu T4", "known-issue", "numpy<2"),
        ("--gpu K80", "known-issue", "Run eagerly, as no driver"),
        ("--gpu K80 --gpu V100 --driver 470", "known-issue", "Run eagerly, as no driver"),
        ("--gpu V100 --driver 470", "known-issue", "Use driver 525 or later"),
        ("--gpu K80 --gpu H100", "mixed-drivers", "H100 (sm_90) needs 520"),
        ("--torch 2.8.0 --gpu P100", "known-risk", "GPUTooOldForTriton"),
        ("--gpu Jetson_AGX_Orin", "jetpack", "CUDA 13"),
    ],
)
def test_tells(run, words, code, phrase):
    result = explain(run, words)
    assert result.code == 0
    assert phrase in result.finding(code)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("--torch 2.17.0 --gpu H100", "unknown-release"),
    ],
)
def test_says_what_it_cannot_answer(run, words, code):
    result = explain(run, words)
    assert (result.code, result.codes, result.json["chosen"]) == (0, [code], None)


@pytest.mark.parametrize(
    ("words", "driver"),
    [
        ("--torch 2.8.0 --gpu H100", "525.60.13"),
        ("--torch 2.8.0 --gpu RTX_5090", "570.26"),
        ("--torch 2.8.0 --gpu H100 --platform win-64", "528.33"),
        ("--torch 1.12.1 --gpu V100", "440.33"),
        ("--torch 1.13.1 --gpu A100 --platform win-64", "452.39"),
    ],
)
def test_states_the_driver_needed(run, words, driver):
    assert explain(run, words).json["chosen"]["min_driver"] == driver


def test_a_build_in_json(run):
    chosen = explain(run, "--torch 2.9.1 --gpu H100 --wheels pypi").json["chosen"]
    assert chosen.items() >= {
        "torch": "2.9.1", "variant": "cu128", "platform": "linux-64", "source": "pypi", "cuda": "12.8",
        "cudnn": "9.10.2.21", "min_driver": "525.60.13", "evidence": "wheel",
        "archs": ["sm_70", "sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"],
    }.items()  # fmt: skip


def test_whole_text(run):
    result = run("explain", "--torch", "2.13.0", "--gpu", "RTX 5090", "--driver", "595.71.05", "--python", "3.12")
    assert result.err == ""
    assert re.sub(" +", " ", result.out) == (
        "Chosen:\n"
        " Build torch 2.13.0+cu130 from PyTorch's index (CUDA 13.0, cuDNN 9.20.0.48)\n"
        " Why it runs on RTX 5090 (sm_120), and of the builds of 2.13.0 that fit, it is the variant that PyPI"
        " carries, for which extensions are compiled\n"
        " Driver NVIDIA 580 or later\n"
        " Python 3.12 (from the spec)\n"
        " Platform linux-64, glibc 2.28 or later\n"
        " Kernels sm_75 sm_80 sm_86 sm_90 sm_100 sm_120\n"
        " Evidence exists: documented, archs: wheel, cudnn: wheel, pins: wheel\n"
        "\n"
        "Not chosen Why\n"
        "2.13.0+cu132 fits, but cu130 is the variant that PyPI carries, for which extensions are compiled\n"
        "2.13.0+cu129 fits, but cu130 is the variant that PyPI carries, for which extensions are compiled\n"
        "2.13.0+cpu runs on the CPU only\n"
        "2.13.0+cu126 has no kernels for RTX 5090 (Blackwell, sm_120);"
        " it has sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90\n"
    )


def test_flags_replace_a_specs_keys_and_companions_count(run, tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text("gpu: H100\npackages: [torchvision==0.23.0]\n")
    chosen = run("explain", spec, "--gpu", "P100", "--json").json["chosen"]
    assert (chosen["torch"], chosen["variant"]) == ("2.8.0", "cu126")


def test_exclude_newer_chooses_among_releases(run, tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text("gpu: H100\nexclude-newer: 2025-08-06\n")
    result = run("explain", spec, "--json", "--python", "3.11")
    assert result.json["chosen"]["torch"] == "2.8.0"
    assert result.json["findings"][0]["hint"].startswith("A later `exclude-newer` allows")
    assert "\n" not in result.json["findings"][0]["hint"]
    # 1.8.2 was never on PyPI, so its day is unknown.
    spec.write_text("gpu: A100\nexclude-newer: 2020-12-31\n")
    assert run("explain", spec, "--json").json["chosen"]["torch"] == "1.7.1"
    assert "newer than" in run("explain", spec, "--json", "--torch", "2.8.0").finding("exclude-newer")


@pytest.mark.slow
def test_matrix_lists_and_filters(run):
    builds = run("matrix", "--json", "--torch", "2.8", "--platform", "linux-64").json["builds"]
    assert sorted((each["variant"], each["source"]) for each in builds) == [
        ("cpu", "conda-forge"), ("cpu", "pytorch"), ("cu126", "pytorch"), ("cu128", "pypi"), ("cu128", "pytorch"),
        ("cu129", "conda-forge"), ("cu129", "pytorch"), ("rocm6.3", "pytorch"), ("rocm6.4", "pytorch"),
        ("xpu", "pytorch"),
    ]  # fmt: skip
    assert re.search(r"2\.8\.0\+cu129 +linux-64 .* PTX:120", run("matrix").out)
    assert "cu117-ada-cufft" in run("matrix", "--issues").out
    assert re.search(r"GH200 +9\.0 +linux-aarch64", run("matrix", "--gpus").out)
    assert run("matrix", "--platform", "linux", "--json").code == 2


def test_an_old_glibc_is_told_the_one_that_would_do(run):
    refused = explain(run, "--torch 2.8.0 --gpu A100 --glibc 2.17")
    hints = [line for finding in refused.json["findings"] for line in finding["hint"].splitlines()]
    assert "A system with `glibc: 2.28` allows 2.8.0+cu128." in hints
    assert explain(run, "--torch 2.8.0 --gpu A100 --glibc 2.28").json["chosen"]["variant"] == "cu128"
