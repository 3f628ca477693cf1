"""The data files, and the scripts that write them."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from ruamel.yaml import YAML

from resolver.build import Source
from resolver.findings import InvalidInput
from resolver.index.pages import parse_page
from resolver.matrix.loading import DATA, load_knowledge
from resolver.target import Platform


def test_generated_files_are_current():
    generated = runpy.run_path(str(ROOT / "scripts/compile_data.py"))["generated"]()
    assert [path.name for path, text in generated.items() if path.read_text() != text] == [], (
        "run scripts/compile_data.py"
    )


@pytest.mark.parametrize("name", ["compat_matrix", "gpus"])
@pytest.mark.slow
def test_editors_accept_the_data(name):
    document = json.loads(json.dumps(YAML(typ="safe").load(DATA / f"{name}.yaml"), default=str))
    jsonschema.validate(document, json.loads((DATA / f"schemas/{name}.json").read_text()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [("first_cuda: 6.0", "frist_cuda: 6.0", "generations.0.first_cuda"), ("[cuda-notes]", "[rumour]", "`rumour`")],
)
def test_an_edit_is_validated_and_never_hidden_by_the_compiled_form(tmp_path, old, new, phrase):
    folder = Path(shutil.copytree(DATA, tmp_path / "data"))
    path = folder / "compat_matrix.yaml"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InvalidInput, match=re.escape(phrase)):
        load_knowledge(folder)


def test_the_tables_join_up(known):
    matrix = known.matrix
    builds = [build for platform in Platform for build in matrix.list_builds(platform)]
    assert len({(str(build), build.platform, build.source) for build in builds}) == len(builds)
    assert len({issue["id"] for issue in matrix.issues}) == len(matrix.issues)
    assert {build.torch for build in builds if build.platform is Platform.LINUX and build.cuda} == set(matrix.releases)
    for build in builds:
        assert build.pythons
        assert (build.min_driver is None) == (build.cuda is None)
        assert (build.cudnn is None) == (build.cudnn_lowest is None)
        if build.platform is Platform.LINUX:
            assert build.companions["torchvision"], build
            assert build.companions["torchaudio"], build


def test_documented_architectures_agree_with_the_wheels(known):
    document = json.loads((DATA / "compiled/compat_matrix.json").read_text())["document"]
    document["pypi_builds"] = []
    documented = type(known.matrix)(document, read=None)
    compared = 0
    for platform in Platform:
        listed = {str(build): build.archs for build in documented.list_builds(platform)}
        for build in known.matrix.list_builds(platform):
            if build.source is Source.PYPI and build.cuda and listed.get(str(build)):
                assert listed[str(build)] == build.archs, build
                compared += 1
    assert compared > 40


def test_the_matrix_has_exactly_the_builds_of_the_real_page(known, saved_page):
    page, _ = parse_page("http://127.0.0.1/whl/torch/", saved_page, "text/html")
    files = [page.resolve_url(file) for version in page.versions for file in page.list_files(version)]
    assert len(files) == 2442
    assert all(file.sha256 and file.sha256 != file.sidecar for file in files)

    platforms = {
        "linux.*x86_64": "linux-64",
        "aarch64": "linux-aarch64",
        "win_amd64": "win-64",
        "macosx.*arm64": "osx-arm64",
    }
    on_page = set()
    for file in files:
        _, version, _, tags = parse_wheel_filename(file.filename)
        folder = file.url.split("/")[-2].replace("whl", "cpu")
        for tag in tags:
            platform = next((name for pattern, name in platforms.items() if re.search(pattern, tag.platform)), None)
            if platform and version >= Version("1.7") and re.fullmatch(r"cpu|cu\d+|rocm[\d.]+|xpu", folder):
                on_page.add((version.public, folder, platform, f"3.{tag.interpreter[3:]}{'t' * tag.abi.endswith('t')}"))
    releases = {release for release, *_ in on_page}
    assert on_page == {
        (str(build.torch), build.variant, platform, python)
        for platform in Platform
        for build in known.matrix.list_builds(platform)
        for python in build.pythons
        if build.source is Source.PYTORCH and str(build.torch) in releases and build.variant != "mps"
    }


@pytest.mark.slow
def test_the_script_reads_rows_from_wheels(index, tmp_path):
    gencode = "-gencode;arch=compute_90,code=sm_90;-gencode;arch=compute_120,code=compute_120"
    members = {
        "torch/version.py": "__version__ = '9.0.0+cu130'\ncuda: Optional[str] = '13.0'\nraise SystemExit\n",
        "torch/include/ATen/cuda/CUDAConfig.h": f'#define NVCC_FLAGS_EXTRA "{gencode}"',
        "torch/include/caffe2/core/macros.h": '{"CUDNN_VERSION", "9.8.0"}',
    }
    needs = ["nvidia-cudnn-cu13==9.30.0.1; platform_system == 'Linux'", "nvidia-x==1; os_name == 'nt'", "sympy"]
    for python in ("cp311-cp311", "cp312-cp312", "cp314-cp314t"):
        index.add_torch("9.0.0", *needs, tag=f"{python}-manylinux_2_34_x86_64", wheel={"members": members})
    for name in ("torchvision", "torchaudio", "torchcodec"):
        index.add_torch(
            "7.0.0", "torch==9.0.0", name=name, wheel={"members": {f"{name}/version.py": "__version__ = '7.0.0+cu130'"}}
        )
    folder = Path(shutil.copytree(DATA, tmp_path / "data"))
    with (folder / "compat_matrix.yaml").open("a") as stream:
        stream.write("<<<<<<< a merge gone wrong\n")

    def script(*flags):
        command = [sys.executable, ROOT / "scripts/update_matrix.py", folder / "compat_matrix.yaml", *flags]
        return subprocess.run(command, check=False, timeout=60).returncode

    assert [script("--check"), script(), script("--check")] == [1, 0, 0]
    expected = {
        "variant": "cu130", "archs": ["sm_90", "compute_120"], "cudnn": "9.30.0.1", "glibc": "2.34",
        "evidence": "wheel", "pythons": ["3.11", "3.12", "3.14t"], "pins": ["nvidia-cudnn-cu13==9.30.0.1"],
        "companions": {"torchvision": ["7.0.0"], "torchaudio": ["7.0.0"], "torchcodec": ["7.0.0"]},
    }  # fmt: skip
    build = load_knowledge(folder).matrix.list_builds(Platform.LINUX)[0].to_json()
    assert {key: build[key] for key in expected} == expected
    assert index.whole_downloads() == []
    assert (folder / "compat_matrix.yaml").read_text().split("# ====")[0] == (
        DATA / "compat_matrix.yaml"
    ).read_text().split("# ====")[0]
