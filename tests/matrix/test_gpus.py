import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.findings import BadValue
from resolver.matrix.loading import DATA, parse


@pytest.mark.parametrize(
    ("text", "name", "capability"),
    [
        ("NVIDIA H100 80GB HBM3", "H100", "9.0"),
        ("NVIDIA A100-SXM4-40GB MIG 3g.20gb", "A100", "8.0"),
        ("Tesla V100-PCIE-32GB", "V100", "7.0"),
        ("GRID A100-4C", "A100", "8.0"),
        ("nvidia-tesla-t4", "T4", "7.5"),
        ("8xH100", "H100", "9.0"),
        ("A10G:4", "A10G", "8.6"),
        ("gtx1080ti", "GTX 1080 Ti", "6.1"),
        ("4090", "RTX 4090", "8.9"),
        ("NVIDIA GeForce RTX 3050Ti Laptop GPU", "RTX 3050 Ti", "8.6"),
        ("NVIDIA GeForce RTX 2080 Super with Max-Q Design", "RTX 2080 SUPER", "7.5"),
        ("RTX 2050", "RTX 2050", "8.6"),
        ("NVIDIA RTX 6000 Ada Generation", "RTX 6000 Ada", "8.9"),
        ("Quadro RTX 6000", "Quadro RTX 6000", "7.5"),
        ("A6000", "RTX A6000", "8.6"),
        ("NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", "RTX PRO 6000 Blackwell", "12.0"),
        ("NVIDIA T1000 8GB", "Quadro T1000", "7.5"),
        ("T4000", "Jetson T4000", "11.0"),
        ("Jetson Nano", "Jetson Nano", "5.3"),
        ("Orin Nano", "Jetson Orin Nano", "8.7"),
        ("GeForce GTX TITAN X", "GTX TITAN X", "5.2"),
        ("TITAN X (Pascal)", "TITAN X", "6.1"),
        ("DGX Spark", "GB10", "12.1"),
        ("P4", "P4", "6.1"),
        ("p4d.24xlarge", "A100", "8.0"),
        ("ml.g6e.xlarge", "L40S", "8.9"),
        ("a3-ultragpu-8g", "H200", "9.0"),
        ("Standard_NC24ads_A100_v4", "A100", "8.0"),
        ("8.6", "sm_86", "8.6"),
        ("SM_100", "sm_100", "10.0"),
        ("10.1", "sm_110", "11.0"),
    ],
)
def test_spellings(known, text, name, capability):
    gpu = known.catalogue.find(text)
    assert (gpu.name, str(gpu.capability)) == (name, capability)


@pytest.mark.parametrize("text", ["GH200", "p6e-gb200.36xlarge", "g5g.xlarge", "GB10", "Jetson AGX Thor"])
def test_arm_systems_default_to_arm(run, known, text):
    assert known.catalogue.find(text).platform == "linux-aarch64"
    answer = run("explain", "--gpu", text, "--json").json
    assert {build["platform"] for build in answer["rejected"]} == {"linux-aarch64"}


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "RTX 6000",
            ["Quadro RTX 6000 (7.5)", "RTX A6000 (8.6)", "RTX 6000 Ada (8.9)", "RTX PRO 6000 Blackwell (12.0)"],
        ),
        ("RTX 4909", ["`RTX 4090`"]),
        ("H1OO", ["`H100`"]),
        ("M4", ["`mps`", "`Tesla M4`"]),
        ("Quadro 4000", ["not the Quadro RTX"]),
        ("8.5", ["`8.6`"]),
        ("n1-standard-8", ["no fixed GPU"]),
        ("g4ad.xlarge", ["AMD"]),
        ("NVIDIA", ["not a known GPU"]),
    ],
)
def test_never_guesses(known, text, phrases):
    with pytest.raises(BadValue) as caught:
        known.catalogue.find(text)
    told = f"{caught.value} {caught.value.finding.hint}"
    assert [phrase for phrase in phrases if phrase not in told] == []


def test_every_name_and_instance_finds_itself(known):
    document = parse("gpus", (DATA / "gpus.yaml").read_text(), "gpus.yaml")
    names = [name for row in document["cards"] for name in row["names"]]
    assert [known.catalogue.find(name).name for name in names] == names
    assert len(set(names)) == len(names)
    types = [row for cloud in document["instances"] for row in cloud["types"] if "gpu" in row]
    assert [known.catalogue.find(row["example"]).name for row in types] == [row["gpu"] for row in types]


@given(st.lists(st.text(max_size=4) | st.sampled_from(["sm_", "gfx", "rtx", "8", ".", "x", " ", "A100"])).map("".join))
def test_any_text_is_a_gpu_or_is_refused(known, text):
    try:
        assert known.catalogue.find(text).name
    except BadValue as fault:
        refused = fault.finding.code
    else:
        return
    assert refused in ("unknown-gpu", "ambiguous-gpu")
