"""Releases and variants that the matrix lacks."""

from pathlib import Path

import pytest
from described import add_companion, add_described
from loopback import LINUX

from resolver.discovery.listing import list_whole_index
from resolver.index.client import IndexClient
from resolver.net.cache import Cache
from resolver.net.settings import Addresses
from resolver.target import Platform

pytestmark = pytest.mark.slow

OLD, NEW = "sm_50 sm_60 sm_70 sm_75 sm_80", "sm_80 sm_90 sm_100 sm_120"


@pytest.fixture
def invented(index):
    """torch 9.0.0, for older GPUs with CUDA 12.6 and for newer ones with 13.2, and its torchvision."""
    for variant, archs in (("cu126", OLD), ("cu132", NEW)):
        add_described(index, f"9.0.0+{variant}", archs)
        add_companion(index, "torchvision", f"7.0.0+{variant}", f"torch==9.0.0+{variant}")
    return index


@pytest.mark.parametrize("has_whole_page", [True, False])
@pytest.mark.parametrize(("gpu", "variant"), [("P100", "cu126"), ("H100", "cu132")])
def test_an_invented_release_locks_to_the_variant_for_each_gpu(invented, lock, gpu, variant, has_whole_page):
    if not has_whole_page:
        del invented.pages["/whl/torch/"]
    result = lock(torch="9.0.0", gpu=gpu, packages=["torchvision"])
    assert result.pins == {"torch": f"9.0.0+{variant}", "torchvision": f"7.0.0+{variant}"}
    assert (result.json["build"]["evidence"], result.codes) == ("wheel", [])
    assert invented.whole_downloads() == []


def test_and_is_refused_for_a_third(invented, lock):
    result = lock(torch="9.0.0", gpu="K80")
    assert result.code == 1
    assert all(f"9.0.0+{each} has no kernels for K80" in result.finding("no-build") for each in ("cu126", "cu132"))


def test_the_same_rules_rank_them(invented, lock):
    assert lock(torch="9.0", gpu="A100").pins == {"torch": "9.0.0+cu126"}
    add_described(invented, "9.0.0+cu132", NEW, on_pypi=True)
    assert "the variant that PyPI carries" in lock("--upgrade", torch="9.0", gpu="A100").json["why"]
    assert lock(torch="9.0", gpu="A100", driver="570").pins == {"torch": "9.0.0+cu126"}


def test_latest_is_the_indexes_newest_and_a_lock_keeps_its_own(index, lock):
    add_described(index, "2.16.0+cu132", NEW)
    assert lock(torch="latest").pins == {"torch": "2.16.0+cu132"}
    add_described(index, "9.0.0+cu132", NEW)
    add_described(index, "9.1.0rc1+cu132", NEW)
    index.add("six", "1.0")
    assert lock(torch="latest", packages=["six"]).pins["torch"] == "2.16.0+cu132"
    assert lock("--upgrade", torch="latest").pins == {"torch": "9.0.0+cu132"}
    add_described(index, "9.2.0+cu132", NEW)
    assert lock(torch="latest", packages=["six"]).pins["torch"] == "9.0.0+cu132"


def test_a_new_release_that_drops_the_gpu_is_told(index, lock):
    add_described(index, "2.14.1+cu126", "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90")
    add_described(index, "9.0.0+cu132", NEW)
    result = lock(torch="latest", gpu="V100")
    assert result.pins == {"torch": "2.14.1+cu126"}
    assert "torch 9.0.0+cu132 has no kernels for V100" in result.finding("held-back")


@pytest.mark.parametrize("torch", ["2.16.0", "2.16.0+cu126", "latest"])
def test_a_known_release_may_have_an_unseen_variant(index, lock, torch):
    add_described(index, "2.16.0+cu126", OLD)
    assert lock(torch=torch, gpu="V100").pins == {"torch": "2.16.0+cu126"}


def test_pypis_new_release_and_its_companion(index, lock):
    add_described(index, "9.0.0+cu132", NEW, on_pypi=True, uploaded="2031-05-06T07:00:00Z")
    add_companion(index, "torchaudio", "9.0.0+cu132", "torch==9.0.0", on_pypi=True)
    add_described(index, "2.16.0+cu132", NEW, on_pypi=True)
    result = lock(torch="latest", wheels="pypi", packages=["torchaudio"])
    assert result.pins == {"torch": "9.0.0", "torchaudio": "9.0.0"}
    assert not [path for _, path, _ in index.log if path.startswith("/whl")]
    assert lock("--upgrade", torch="latest", wheels="pypi", exclude_newer="2031-05-05").pins == {"torch": "2.16.0"}


def test_offline_commands_go_by_the_lock(invented, lock, run):
    keys = {"torch": "9.0.0", "packages": ["torchvision>=7"]}
    assert lock(**keys).code == 0
    invented.log.clear()
    again = lock(**keys)
    assert (again.code, again.json["written"], again.codes) == (0, [], [])
    assert run("lock", "--check", "spec.yaml").code == 0
    assert run("explain", "spec.yaml", "--json").json["chosen"]["variant"] == "cu132"
    assert invented.log == []


def test_without_a_lock_explain_names_the_matrixs_date(run, known):
    result = run("explain", "--torch", "9.0.0", "--gpu", "H100", "--json")
    assert f"newer than the matrix of {known.matrix.date}" in result.finding("unknown-release")
    assert (result.code, result.json["chosen"]) == (0, None)


def test_a_release_that_nobody_has(basic, lock):
    result = lock(torch="9.0.0")
    assert result.code == 1
    assert "nor do the indexes have a CUDA build" in result.finding("unknown-release")


def test_an_unknown_minor_takes_its_familys_floor(index, lock):
    add_described(index, "9.0.0+cu138", NEW)
    result = lock(torch="9.0.0+cu138", driver="580.65.06")
    assert result.json["build"]["min_driver"] == "580"
    assert [(each["severity"], each["code"]) for each in result.json["findings"]] == [("note", "unknown-cuda")]
    assert "needs driver 580" in lock(torch="9.0.0", driver="575").finding("no-build")


def test_an_unknown_major_is_a_warning_and_ranks_last(index, lock):
    add_described(index, "9.0.0+cu150", NEW)
    result = lock(torch="9.0.0", driver="620")
    assert result.json["build"]["min_driver"] is None
    assert [(each["severity"], each["code"]) for each in result.json["findings"]] == [("warning", "unknown-cuda")]
    assert "too old even for earlier ones" in lock(torch="9.0.0", driver="535").finding("no-build")
    add_described(index, "9.0.0+cu132", NEW)
    add_described(index, "9.0.0+cu150", NEW, on_pypi=True)
    assert lock("--upgrade", torch="9.0.0").pins == {"torch": "9.0.0+cu132"}


def test_a_failing_index_never_selects_an_older_release(invented, lock):
    add_described(invented, "2.16.0+cu132", NEW)
    invented.fault = lambda handler: handler.path == "/whl/torch/" and handler.answer(401)
    assert lock(torch="latest").code == 3
    assert not Path("spec.lock.json").exists()


def test_an_index_that_cannot_be_reached(invented, lock, closed_port):
    away = ("--torch-index-url", f"{closed_port}/whl")
    assert lock(*away, torch="9.0.0").code == 3
    refused = lock(*away, torch="2.16.0", gpu="V100")
    assert (refused.code, refused.codes) == (1, ["no-build", "not-asked"])
    add_described(invented, "9.0.0+cu132", NEW, on_pypi=True)
    assert lock(*away, torch="9.0.0", wheels="pytorch").code == 3
    result = lock(*away, torch="latest")
    assert (result.pins, result.codes) == ({"torch": "9.0.0"}, ["stand-in"])


def test_a_locked_release_is_never_left_because_its_index_is_away(invented, lock, closed_port):
    add_described(invented, "2.16.0+cu132", NEW, on_pypi=True)
    assert lock(torch="latest").pins == {"torch": "9.0.0+cu132"}
    assert lock("--torch-index-url", f"{closed_port}/whl", torch="latest", name="other").code == 3


def test_offline_uses_the_cache_or_says_what_it_missed(invented, lock):
    add_described(invented, "2.16.0+cu132", NEW)
    assert lock(torch="2.16.0").code == 0
    assert "were not looked for" in lock("--offline", "--upgrade", torch="latest").finding("not-asked")
    assert lock("--upgrade", torch="latest").code == 0
    Path("spec.lock.json").unlink()
    assert lock("--offline", torch="latest").pins == {"torch": "9.0.0+cu132"}


def test_a_wheel_that_hides_its_variant_is_not_guessed_at(index, lock):
    index.add_torch("9.0.0")
    result = lock(torch="9.0.0", wheels="pypi")
    assert result.code == 1
    assert "does not say its variant" in result.finding("wheel-unread")


def test_the_real_page_is_listed_as_the_matrix_has_it(index, known, saved_page):
    index.fault = lambda handler: handler.answer(200, saved_page, Content_Type="text/html")
    client = IndexClient(Addresses.find(), Cache.locate())
    found = list_whole_index(client, lambda release: release >= known.matrix.releases[0])
    assert {(f"{each.version}+{each.variant}", each.platform, *each.pythons) for each in found} == {
        (str(build), platform, *sorted(build.pythons))
        for platform in Platform
        for build in known.matrix.list_builds(platform)
        if build.folder == build.variant and build.torch <= known.matrix.listed_to
    }


def test_an_exact_known_release_asks_for_nothing_more(basic, lock):
    assert lock().code == 0
    assert {path for _, path, _ in basic.log if path.endswith("/torch/")} == {"/whl/cu128/torch/"}


def test_a_listed_wheel_on_a_host_that_is_away_never_selects_an_older_release(index, lock, run, closed_port):
    add_described(index, "2.16.0+cu132", NEW)
    add_described(index, "2.16.0+cu132", NEW, on_pypi=True)
    name = f"torch-9.0.0+cu132-{LINUX}.whl"
    page = f'<a href="{closed_port}/whl/cu132/{name}">{name}</a>'.encode()
    index.fault = lambda handler: handler.path == "/whl/torch/" and handler.answer(200, page, Content_Type="text/html")
    assert (lock(torch="latest").code, run("matrix", "update").code) == (3, 3)


def test_a_wheel_that_is_uploaded_later_is_found(index, lock, run):
    add_described(index, "9.0.0+cu132", NEW)
    assert run("matrix", "update").code == 0
    add_described(index, "9.0.0+cu132", NEW, tag=LINUX.replace("311", "312"))
    assert lock(torch="9.0.0", python="3.12").pins == {"torch": "9.0.0+cu132"}
    assert "pythons changed; Python 3.11-3.12" in run("matrix", "update").out
