"""Why a lock is refused or a package is held back, and that lifting the cause frees it."""

import pytest

from resolver.solvers.pip import first_pass

pytestmark = pytest.mark.slow

#: For each key: how a release comes to need it, the words that name it, and the spec that lifts it.
TARGET_CAUSES = {
    "glibc": ({"tag": "cp39-abi3-manylinux_2_34_x86_64"}, "`glibc: 2.34`", {"glibc": "2.34"}),
    "python": ({"requires_python": ">=3.12"}, "`python: 3.11`", {"python": "3.12"}),
    "wheel": ({"tag": "cp312-cp312-manylinux_2_17_x86_64"}, "only for `python` 3.12", {"python": "3.12"}),
    "platform": ({"tag": "py3-none-win_amd64"}, "`platform`", {"platform": "win-64"}),
    "exclude-newer": ({"uploaded": "2026-06-01T00:00:00Z"}, "`exclude-newer`", {"exclude_newer": "2026-07-01"}),
}


@pytest.mark.parametrize("cause", TARGET_CAUSES)
@pytest.mark.parametrize("culprit", ["app", "lib"])
def test_the_key_that_holds_a_package_is_named_and_frees_it(index, lock, cause, culprit):
    facts, words, lifted = TARGET_CAUSES[cause]
    index.add_torch("2.8.0+cu128", tag="py3-none-any")
    index.add("app", "1")
    index.add("app", "2", "mid", **(facts if culprit == "app" else {}))
    index.add("mid", "1", "lib")
    index.add("lib", "1", **(facts if culprit == "lib" else {}))
    keys = {"packages": ["app"], "exclude_newer": "2026-01-01"}
    held = lock(**keys)
    assert held.pins["app"] == "1"
    assert words in held.finding("older-package")
    assert words in lock(**{**keys, "packages": ["app>=2"]}).finding("conflict")
    assert lock("--upgrade", **{**keys, **lifted}).pins["app"] == "2"


def test_a_package_that_is_free_to_move_is_not_blamed(index, lock):
    index.add_torch("2.8.0+cu128", "nccl==1")
    for name in ("nccl", "h5py"):
        index.add(name, "1")
        index.add(name, "2")
    index.add("flow", "1", "h5py", "nccl; extra == 'cuda'")
    index.add("flow", "2", "h5py<2", "nccl>=2; extra == 'cuda'")
    told = lock(packages=["flow[cuda]"]).finding("older-package")
    assert told.startswith("flow 1 is locked, because 2 needs nccl>=2, and torch 2.8.0+cu128 needs nccl==1\n")
    assert "h5py" not in told
    assert lock("--upgrade", packages=["flow[cuda]"], overrides=["nccl>=2"]).pins["flow"] == "2"


def test_a_second_obstacle_behind_the_first_is_told_too(basic, lock):
    basic.add("app", "1")
    basic.add("app", "2", "torch>=2.9", "gone", tag="cp39-abi3-manylinux_2_34_x86_64")
    told = lock(packages=["app"]).finding("older-package")
    assert "`glibc: 2.34`" in told
    assert "app 2 needs torch>=2.9" in told
    assert "the index has no project named gone" in told


def test_each_companion_in_the_way_is_told(index, lock):
    index.add_torch("2.8.0")
    index.add("app", "1")
    index.add("app", "2", "torchaudio==2.9.1", "torchvision==0.24.1")
    told = lock(wheels="pypi", packages=["app"]).finding("older-package")
    assert "takes torchaudio 2.8.0" in told
    assert "takes torchvision 0.23.0" in told


def test_another_package_is_blamed_at_the_release_that_is_locked(basic, lock):
    basic.add("first", "1", "second", "shared<2")
    basic.add("first", "2", "second", "torch>=2.9")
    basic.add("second", "1")
    basic.add("second", "2", "shared>=2")
    basic.add("shared", "1")
    basic.add("shared", "2")
    told = lock(packages=["first", "second"]).finding("older-package")
    assert "second 1 is locked, because 2 needs shared>=2, and the spec asks for first; first 1 needs shared<2" in told


def test_a_conflict_names_the_release_that_only_the_target_rules_out(basic, lock):
    basic.add("app", "1", "lib")
    basic.add("lib", "1", "torch<2")
    basic.add("lib", "2", tag="cp39-abi3-manylinux_2_34_x86_64")
    told = lock(packages=["app"]).finding("conflict")
    assert "lib 1 needs torch<2" in told
    assert "lib 2 needs `glibc: 2.34`" in told
    assert lock(packages=["app"], glibc="2.34").pins["lib"] == "2"


def test_a_package_that_the_spec_does_not_name_gets_no_warning(basic, lock):
    basic.add("app", "1", "sdk", "proto<2", "native")
    for name in ("sdk", "proto", "native"):
        basic.add(name, "1")
    basic.add("sdk", "2", "proto>=2")
    basic.add("proto", "2")
    basic.add("native", "2", tag="cp39-abi3-manylinux_2_34_x86_64")
    (finding,) = lock(packages=["app"]).json["findings"]
    assert finding["severity"] == "note"
    assert finding["message"].startswith("native 1 is locked, because 2 needs `glibc: 2.34`")


@pytest.mark.parametrize("packages", [["jax[cuda]"], ["app"]])
def test_no_release_that_lacks_the_extra_is_backed_down_to(basic, lock, packages):
    basic.add("app", "1", "jax[cuda]")
    basic.add("jax", "1")
    basic.add("jax", "2", "plugin; extra == 'cuda'")
    basic.add("plugin", "1", "torch>=2.9")
    assert "jax 2 needs plugin; plugin 1 needs torch>=2.9" in lock(packages=packages).finding("conflict")
    pinned = lock(packages=[*packages, "jax==1"])
    assert "jax 1 has no extra `cuda`" in pinned.finding("unknown-extra")


def test_a_lost_extra_is_named_as_the_cause(basic, lock):
    basic.add("jax", "1")
    basic.add("jax", "2", "plugin; extra == 'cuda'", requires_python=">=3.12")
    told = lock(packages=["jax[cuda]"]).finding("conflict")
    assert "jax 1 has no extra `cuda`, which 2 has" in told
    assert "jax 2 needs Python >=3.12" in told


def test_a_conflict_over_a_lost_extra_shows_who_asks_for_it(basic, lock):
    basic.add("jax", "1")
    basic.add("jax", "2", "torch; extra == 'cuda'")
    basic.add("old", "1", "jax<2")
    assert lock(packages=["jax[cuda]", "old"]).finding("conflict").splitlines()[1:4] == [
        "the spec asks for old; old 1 needs jax<2",
        "the spec asks for jax[cuda]",
        "jax 1 has no extra `cuda`, which 2 has",
    ]


def test_a_locked_pin_moves_only_for_an_extra_that_is_newly_asked_for(basic, lock):
    basic.add("jax", "1")
    basic.add("added", "1")
    lock(packages=["jax[cuda]"])
    basic.add("jax", "2", "torch; extra == 'cuda'", "torch; extra == 'tpu'")
    assert lock(packages=["jax[cuda]", "added"]).pins["jax"] == "1"
    assert lock(packages=["jax[cuda,tpu]", "added"]).pins["jax"] == "2"


def test_a_known_issues_limit_is_told_once(index, lock):
    index.add_torch("2.2.2+cu121")
    index.add("numpy", "1.26.4")
    index.add("numpy", "2.3.0")
    result = lock(torch="2.2.2", packages=["numpy"])
    assert (result.pins["numpy"], "older-package" in result.codes) == ("1.26.4", False)


def test_a_release_that_cannot_be_read_to_explain_it_does_not_stop_the_lock(basic, lock):
    basic.add("app", "1")
    basic.add("app", "2", requires_python=">=3.13", tag="cp313-cp313-manylinux_2_39_x86_64")
    basic.fault = lambda handler: "app-2" in handler.path and handler.answer(403)
    result = lock(packages=["app"])
    assert result.pins["app"] == "1"
    assert "`python: 3.11`; it also needs `glibc: 2.39`\nbesides, there may be more" in result.finding("older-package")


def test_a_library_that_clashes_with_torchs_is_traced_to_the_spec(index, lock):
    index.add_torch("2.8.0", "nvidia-nccl-cu12")
    index.add("nvidia-nccl-cu12", "1")
    index.add("nvidia-nccl-cu13", "1")
    index.add("jax", "1", "plugin; extra == 'cuda13'")
    index.add("plugin", "1", "nvidia-nccl-cu13")
    told = lock(wheels="pypi", packages=["jax[cuda13]"]).finding("known-issue")
    assert "the spec asks for jax[cuda13], which brings nvidia-nccl-cu13" in told


@pytest.fixture(params=["after resolvelib", "alone"])
def either_solver(request, monkeypatch):
    if request.param == "alone":
        monkeypatch.setattr(first_pass, "_ROUNDS", 0)


@pytest.mark.usefixtures("either_solver")
class TestWhatOnlySomeNeedLetsIn:
    def test_a_need_that_comes_late_lets_in_a_pre_release(self, basic, lock):
        basic.add("a", "1", "c>=2")
        basic.add("b", "1", "d")
        basic.add("d", "1", "c>=3rc1")
        basic.add("c", "2", "gone")
        basic.add("c", "3rc1")
        assert lock(packages=["a", "b"]).pins["c"] == "3rc1"

    def test_an_older_parent_lets_in_what_the_newer_gave_up(self, basic, lock):
        basic.add("a", "2", "c")
        basic.add("a", "1", "c==1")
        basic.add("c", "2", "gone")
        basic.add_source("c", "1")
        assert lock(packages=["a"]).pins["c"] == "1"

    def test_a_parent_that_is_given_up_lets_in_nothing(self, basic, lock):
        basic.add("a", "2", "c>=3rc1", "d")
        basic.add("d", "1", "e")
        basic.add("e", "1", "gone")
        basic.add("a", "1", "c")
        basic.add("c", "2", "gone")
        basic.add("c", "3rc1")
        assert lock(packages=["a"]).codes == ["unknown-package"]

    def test_only_the_spec_and_torch_let_in_a_yanked_file(self, index, lock):
        index.add_torch("2.8.0+cu128", "lib==1")
        index.add("lib", "1", yanked="")
        index.add("a", "1", "c==1")
        index.add("c", "1", yanked="broken")
        assert "c 1 is yanked (broken); only `==` in the spec takes it" in lock(packages=["a"]).finding("conflict")
        assert lock(packages=["a"], constraints=["c==1"]).codes == ["yanked", "yanked"]


@pytest.mark.parametrize("as_json", [True, False])
def test_wheels_with_variant_labels_are_passed_over(basic, lock, as_json):
    basic.json = as_json
    for label in ("cu128", "null", "any", "x86_64_v3"):
        basic.add("a", "1", tag=f"py3-none-any-{label}")
        basic.add("a", "2", tag=f"1-cp311-cp311-manylinux_2_28_x86_64-{label}")
        basic.add_torch("2.8.0+cu128", tag=f"cp311-cp311-manylinux_2_28_x86_64-{label}")
    listing = basic.add("a", "1", tag="variants")
    listing.filename = "a-1-variants.json"
    basic.add("a", "1")
    result = lock(packages=["a"])
    assert [pin["url"].rpartition("-")[2] for pin in result.json["packages"]] == [
        "any.whl",
        "manylinux_2_28_x86_64.whl",
    ]
    assert result.json["packages"][0]["url"].endswith("a-1-py3-none-any.whl")
    assert "2 has only wheels with variant labels" in result.finding("older-package")
