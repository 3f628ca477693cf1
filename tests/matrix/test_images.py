"""What an image's name says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.compat.images import judge_image_driver
from resolver.matrix.images import Reference, describe_image
from resolver.target import Gpu, Platform, Target
from resolver.versions import Driver

DIGEST = "sha256:" + "ab" * 32


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("python:3.11-slim", {"python": "3.11", "glibc": "2.41", "packages": "apt", "nvcc": "False"}),
        ("python:3.8", {"python": "3.8", "glibc": "2.36"}),
        ("python:3.11.2-slim", {"python": "3.11.2", "glibc": "None", "system": "debian"}),
        (f"mirror.example.org:5000/hub/library/python:3.10-slim-bullseye@{DIGEST}", {"glibc": "2.31"}),
        (f"python@{DIGEST}", {"python": "None", "glibc": "None"}),
        ("python:3.11-alpine3.20", {"musl": "True", "glibc": "None", "python": "3.11"}),
        ("alpine", {"musl": "True"}),
        ("someone/python:3.11", {"python": "None", "system": "None"}),
        ("ubuntu:18.04", {"glibc": "2.27"}),
        ("ubuntu:jammy-20240101", {"glibc": "2.35"}),
        ("debian:12.5-slim", {"glibc": "2.36"}),
        ("quay.io/centos/centos:stream9", {"glibc": "2.34", "packages": "rpm"}),
        ("registry.example.org/ubi8/python-311", {"glibc": "2.28"}),
        ("nvidia/cuda:11.8.0-devel-centos7", {"glibc": "2.17", "cuda": "11.8", "nvcc": "True", "demands": "11.8"}),
        ("nvcr.io/nvidia/cuda:12.8.1-cudnn-runtime-ubuntu24.04", {"glibc": "2.39", "nvcc": "False", "demands": "12.8"}),
        ("pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime", {"torch": "2.5.1", "cuda": "12.4", "demands": "None"}),
        ("pytorch/pytorch:2.10.0-cuda12.8-cudnn9-devel", {"torch": "2.10.0", "nvcc": "True", "demands": "12.8"}),
        ("nvcr.io/nvidia/pytorch:25.01-py3", {"torch": "2.6.0a0", "cuda": "12.8", "python": "3.12"}),
        ("nvcr.io/nvidia/pytorch:99.01-py3", {"torch": "None", "brings_torch": "True"}),
        ("dustynv/l4t-pytorch:r36.4.0", {"brings_torch": "True"}),
        ("rocm/pytorch:rocm6.0.2_ubuntu22.04_py3.10_pytorch_2.1.2", {"glibc": "2.35", "cuda": "None"}),
        ("mambaorg/micromamba:2.6.1-cuda12.4.1-ubuntu22.04", {"demands": "12.4", "glibc": "2.35"}),
    ],
)
def test_facts(name, facts):
    image = describe_image(Reference.parse(name))
    assert str(image) == name
    assert {key: str(getattr(image, key)) for key in facts} == facts


@pytest.mark.parametrize("text", ["", "Python", "a b", "a\n", "a:b\nRUN x", "${BASE}", "me:secret@example.org/a", "-x"])
def test_not_references(text):
    assert Reference.parse(text) is None


@pytest.mark.parametrize(
    ("cuda", "gpu", "driver", "severities"),
    [
        ("12.8.1", "RTX 4090", "570", []),
        ("12.8.1", "RTX 4090", "550.144.03", ["error"]),
        ("12.8.1", "RTX 6000 Ada", "550.144.03", ["note"]),
        ("12.8.1", "A100", "525.60.13", ["error"]),
        ("12.4.1", "RTX 4090", "535", ["note"]),
        ("12.6.3", "A100", "535", ["warning"]),
    ],
)
def test_the_driver_that_an_image_demands(known, cuda, gpu, driver, severities):
    image = describe_image(Reference.parse(f"nvidia/cuda:{cuda}-runtime-ubuntu22.04"))
    target = Target(Platform.LINUX, (Gpu(gpu),), Driver.parse(driver))
    assert [each.severity for each in judge_image_driver(image, target, known.matrix.hardware)] == severities


NAMES = ["python", "nvidia/cuda", "a.io:5000/pytorch/pytorch", "mambaorg/micromamba", "ubi9/ubi", "ubuntu", "A", ""]
WORDS = ["3.11", "12.8", "cuda", "devel", "ubuntu", "22.04", "rc1", "0", "-", ".", "_", " ", "\n", f"@{DIGEST}"]


@given(st.sampled_from(NAMES), st.lists(st.sampled_from(WORDS), max_size=6))
def test_a_name_is_refused_or_stays_one_word(name, words):
    text = f"{name}:{''.join(words)}"
    reference = Reference.parse(text)
    assert reference is None or str(describe_image(reference)).split() == [text]
