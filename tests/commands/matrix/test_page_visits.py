"""The page of `matrix --html`, used in a real browser as a visitor would."""

import json
import re
import shlex
from pathlib import Path

import pytest
from browser import DOWN, ENTER, LEFT, RIGHT, TAB, UP
from environments import ANY, evaluate
from matrix_page import HOSTILE, make_link

pytestmark = pytest.mark.slow

BUILD = r"\d+\.\d+\.\d+\+\w+"
FOCUSED = "const it = document.activeElement; return it.dataset.build ?? (it.id || it.textContent)"


def find_builds(browser):
    """Every build that the page names anywhere."""
    return re.findall(BUILD, browser.run("return document.querySelector('main').textContent"))


def ask_explain(run, flags):
    chosen = run("explain", "--json", *shlex.split(flags)).json["chosen"]
    return f"torch {chosen['torch']}+{chosen['variant']}"


def pick_platform(browser, platform):
    browser.click(f"#platform option[value='{platform}']")


def copy(browser, selector):
    browser.click(selector)
    return browser.run("return navigator.clipboard.readText()")


def test_the_page_stands_alone(page):
    text = page.read_text("utf-8")
    assert not re.search(r"https?://|<link|<img|@import", text)
    assert text.count("</script>") == 2


@pytest.mark.browser
class TestWhatItAnswers:
    def test_it_starts_with_what_the_flags_gave(self, open_page, run):
        browser = open_page()
        assert [browser.value(field) for field in ("#gpu", "#gpu-2", "#driver")] == ["A10G", "V100", "535"]
        assert browser.text("#answer strong") == ask_explain(run, "--gpu V100 --gpu A10G --driver 535")

    def test_with_no_driver_the_answer_names_the_one_that_it_needs(self, open_page):
        assert "needs NVIDIA's driver 580 or later. Give yours" in open_page("gpu=H100").text("#answer")
        assert "driver" not in open_page("gpu=MI300X").text("#answer")

    def test_a_bad_name_leaves_no_answer_whatever_is_picked_next(self, open_page):
        browser = open_page("gpu=H100")
        assert find_builds(browser)
        browser.type("#gpu", "RTX 1080 Ti" + ENTER)
        browser.type("#driver", "570.26")
        pick_platform(browser, "win-64")
        for _ in range(2):
            assert "RTX 1080 Ti is not a known GPU" in browser.text("#answer")
            assert (find_builds(browser), browser.value("#gpu")) == ([], "RTX 1080 Ti")
            browser.open(browser.call("/url"))
        browser.click(".choice")
        assert "it runs on GTX 1080 Ti (sm_61)" in browser.text("#answer")

    def test_another_platform_keeps_the_driver_and_says_so(self, open_page, run):
        browser = open_page("gpu=RTX+5090&driver=570.26")
        pick_platform(browser, "win-64")
        assert (browser.value("#driver"), "The driver is still 570.26" in browser.text("#notice")) == ("570.26", True)
        assert browser.text("#answer strong") == ask_explain(run, "--gpu 5090 --driver 570.26 --platform win-64")
        browser.type("#driver", "572.16")
        assert (browser.text("#answer strong"), browser.text("#notice")) == ("torch 2.11.0+cu128", "")

    @pytest.mark.parametrize(
        ("link", "flags"),
        [
            ("driver=580", "--gpu V100 --gpu A10G --driver 580"),
            ("gpu=H100&driver=580", "--gpu H100 --driver 580"),
            ("gpu=1080ti", "--gpu 1080ti"),
            ("gpu=T4&gpu=RTX+5090&driver=570.26&platform=linux-64", "--gpu T4 --gpu 5090 --driver 570.26"),
            ("gpu=T4&driver=470&driver=535", "--gpu T4 --driver 470 --driver 535"),
            # As the released page wrote them.
            ("gpu=V100&driver=&platform=win-64", "--gpu V100 --platform win-64"),
            ("gpu=sm_86&driver=525.60.13&platform=linux-64", "--gpu sm_86 --driver 525.60.13"),
            ("gpu=mps&driver=&platform=osx-arm64", "--gpu mps"),
        ],
    )
    def test_a_link_is_read_as_the_command_reads_flags(self, open_page, run, link, flags):
        assert open_page(link).text("#answer strong") == ask_explain(run, flags)

    @pytest.mark.parametrize(
        ("link", "problem"),
        [
            ("driver=abc", "abc is not an NVIDIA driver version"),
            ("gpu=T4&driver=12.2", "Did you mean CUDA 12.2?"),
            ("gpu=T4&platform=windows", "Did you mean win-64?"),
            ("gpu=GH200&platform=win-64", "GH200 exists only on linux-aarch64, not win-64"),
            ("gpu=RX+7600&platform=win-64", "has ROCm builds only on linux-64, not win-64\nPick another platform."),
            ("gpu=T4&gpu=cpu", "no one build serves T4 (sm_75) and cpu"),
            ("gpu=T4&gpu=GH200", "the GPUs mix platforms"),
            ("gpu=T4,A100", "names several GPUs"),
            ("gpu=auto", "a page does not see your GPU"),
            ("gpu=", "no GPU is named"),
            ("gpu=T4&python=3.8", "the link has python"),
            ("T4", "the link has T4"),
        ],
    )
    def test_a_link_that_cannot_be_read_gets_no_answer(self, open_page, link, problem):
        browser = open_page(link)
        assert (problem in browser.text("#answer"), find_builds(browser)) == (True, [])

    def test_a_name_of_several_cards_offers_each(self, open_page):
        browser = open_page("gpu=H100")
        browser.type("#gpu", "RTX 6000" + ENTER)
        assert browser.texts(".choice") == ["RTX PRO 6000 Blackwell", "RTX 6000 Ada", "Quadro RTX 6000", "RTX A6000"]
        assert find_builds(browser) == []
        browser.press(TAB + TAB + ENTER)
        assert (browser.value("#gpu"), "(sm_89)" in browser.text("#answer")) == ("RTX 6000 Ada", True)

    @pytest.mark.parametrize(
        ("typo", "name"), [("A1OO", "A100"), ("H1000", "H100"), ("RTX 4009", "RTX 4090"), ("g5.xlarg e!", "g5.xlarge")]
    )
    def test_a_typo_gets_suggestions(self, open_page, typo, name):
        assert name in open_page(make_link([typo])).texts(".choice")

    def test_a_gpu_that_changes_the_platform_says_so_there_and_back(self, open_page):
        browser = open_page("gpu=H100&platform=win-64")
        browser.type("#gpu", "GH200")
        assert browser.value("#platform") == "linux-aarch64"
        assert "now linux-aarch64: GH200 exists only on linux-aarch64, not win-64" in browser.text("#notice")
        browser.type("#gpu", "A100")
        assert (browser.value("#platform"), "now win-64" in browser.text("#notice")) == ("win-64", True)
        browser = open_page("gpu=H100")
        browser.type("#gpu", "mps")
        assert "now osx-arm64" in browser.text("#notice")

    def test_a_reloaded_link_has_the_same_view(self, open_page):
        browser = open_page("gpu=A100")
        browser.click("#add-gpu")
        browser.press("g4dn.xlarge")
        browser.type("#driver", "CUDA 12.2")
        browser.click("#older")
        browser.click("[data-build='torch 2.4.1+cu121']")
        before = browser.text("main"), browser.value("#gpu-2"), browser.texts("[aria-pressed=true]")
        browser.open(browser.call("/url"))
        assert (browser.text("main"), browser.value("#gpu-2"), browser.texts("[aria-pressed=true]")) == before
        assert (browser.text("#build"), browser.text("#older")) == ("Install torch 2.4.1+cu121", "Hide older releases")
        browser.click("#older")
        assert "2.4.1" in browser.texts("#grid th")

    def test_a_links_build_that_the_target_lacks_is_named(self, open_page):
        assert open_page("gpu=T4&build=2.8.0+cu126").text("#build") == "Install torch 2.8.0+cu126"
        assert "2.8.0+rocm6.4, which is not among" in open_page("gpu=T4&build=2.8.0+rocm6.4").text("#missing")

    def test_a_build_that_is_ruled_out_has_its_reason_and_no_spec(self, open_page):
        browser = open_page("gpu=V100&driver=535")
        answer = browser.text("#answer")
        browser.click("[data-build='torch 2.13.0+cu130']")
        assert "has no kernels for V100 (Volta, sm_70)" in browser.text("#detail")
        assert (browser.texts("#spec"), browser.text("#answer")) == ([], answer)
        browser.click("#back")
        assert browser.text("#build") == f"Install {browser.text('#answer strong')}"

    def test_a_refusal_offers_what_would_fit(self, open_page):
        browser = open_page("gpu=K80&driver=550")
        assert "the last branch for Kepler is 470" in browser.text("#answer")
        browser.click(".ways button")
        assert (browser.text("#answer strong"), browser.value("#driver")) == ("torch 2.3.1+cu118", "470.42.01")
        assert "for K80, branch 470 is the last" in browser.text("#facts")
        assert "525 or later" not in browser.text("#detail")

    def test_a_newest_release_with_no_known_build_is_named(self, open_page):
        newer = open_page("gpu=RTX+4090&platform=win-64").text("#newer")
        assert "the matrix knows no CUDA build of torch 2.16.0 for win-64" in newer

    def test_an_empty_field_comes_and_goes_without_a_trace(self, open_page):
        browser = open_page("gpu=H100&build=2.8.0+cu126")
        browser.click("#add-gpu")
        browser.click(".gpu:nth-child(2) .remove")
        assert (browser.text("#build"), browser.run(FOCUSED)) == ("Install torch 2.8.0+cu126", "gpu")

    def test_gpus_are_added_and_removed(self, open_page):
        browser = open_page("gpu=T4&gpu=RTX+5090&gpu=L4&driver=570.26")
        assert browser.texts(".ways button")[0] == "Driver 580 allows torch 2.16.0+cu132"
        browser.click(".gpu:nth-child(2) .remove")
        assert [browser.value("#gpu"), browser.value("#gpu-2"), browser.texts("#gpu-3")] == ["T4", "L4", []]
        assert "it runs on L4 (sm_89) and T4 (sm_75)," in browser.text("#answer")


@pytest.mark.browser
class TestHowItIsUsed:
    def test_the_copied_spec_and_commands_install_the_chosen_build(self, open_page, index, run):
        browser = open_page("gpu=T4&gpu=RTX+5090&driver=570.26")
        chosen = browser.text("#answer strong").removeprefix("torch ")
        for version in (chosen, "2.16.0+cu132", "2.11.0+cu128"):
            index.add_torch(version, "jinja2", tag=ANY)
        index.add("jinja2", "3.1.6")
        Path("spec.yaml").write_text(copy(browser, "#copy"))
        for name in ("lock", "sync"):
            program, *words = shlex.split(copy(browser, f"#copy-{name}"))
            assert (program, run(*words).code) == ("envresolve", 0)
        assert evaluate("import jinja2, torch; print(torch.__version__)") == chosen
        assert copy(browser, "#copy-verify") == "envresolve verify spec.yaml"

    def test_the_packages_follow_the_build_and_the_gpus(self, open_page):
        def list_packages(link):
            browser = open_page(link)
            return dict(zip(browser.texts("#packages dt"), browser.texts("#packages dd"), strict=True))

        listed = list_packages("gpu=A100&build=2.4.1+cu121")
        assert [listed[name] for name in ("torchvision", "transformers")] == ["0.19.1", "<5.14.0"]
        assert listed["flash-attn"].startswith(">=2.3\n")
        assert list_packages("gpu=A100&gpu=T4&build=2.4.1+cu121")["flash-attn"] == "none known"
        assert "need GLIBC_2.32" in list_packages("gpu=A100")["flash-attn"]
        assert list_packages("gpu=T4&platform=win-64&build=2.6.0+cu126")["torchcodec"] == "none known"
        assert "vllm" not in list_packages("gpu=mps")

    def test_the_keyboard_alone_reaches_the_spec_and_the_grid(self, open_page):
        browser = open_page("gpu=H100")
        browser.press(TAB + "V100" + TAB + TAB + "535" + TAB + TAB + ENTER)
        assert browser.run(FOCUSED) == "copy"
        assert "gpu: V100\ndriver: 535\n" in browser.run("return navigator.clipboard.readText()")
        stops = []
        while "torch 2.14.1+cu126" not in stops[-1:] and len(stops) < 7:
            browser.press(TAB)
            stops.append(browser.run(FOCUSED))
        assert stops[-2:] == ["older", "torch 2.14.1+cu126"]
        assert len(browser.texts("#grid button[tabindex='0']")) == 1
        browser.press(DOWN + DOWN + LEFT + RIGHT + UP + ENTER)
        assert (browser.text("#build"), browser.run(FOCUSED)) == ("Install torch 2.14.0+cu126", "build")
        browser.press(TAB + TAB + ENTER)
        assert browser.run("return navigator.clipboard.readText()").startswith("torch: 2.14.0+cu126\n")

    @pytest.mark.parametrize(
        "link", ["gpu=V100&driver=535&older=1", "gpu=K80&gpu=H100", "gpu=MI300X", "gpu=" + "x" * 300]
    )
    def test_nothing_is_off_a_phones_screen(self, open_page, link):
        browser = open_page(link, width=390)
        edges = "return [...document.querySelectorAll('main *')].map(each => each.getBoundingClientRect().right)"
        assert max(browser.run(edges)) <= browser.run("return document.documentElement.clientWidth") <= 390

    def test_the_legend_has_each_word_and_no_backtick_shows(self, open_page):
        browser = open_page("gpu=K80&gpu=RTX+5090&older=1")
        words = {cell.removeprefix("★ ") for cell in browser.texts("#grid button")}
        assert words | {"★", "blank"} == set(browser.texts("#legend dt"))
        for link in ("gpu=K80", "gpu=cpu", "gpu=Jetson+Nano", "gpu=A100&driver=525", "gpu=M4"):
            browser = open_page(link)
            assert not re.search("[`⟦]", browser.run("return document.querySelector('main').textContent"))
            assert browser.texts("main code")

    def test_a_teams_text_stays_text(self, open_page):
        browser = open_page("gpu=A10&build=2.15.0+cu132")
        assert "<b>it hangs</b>" in browser.text("#detail")
        browser.type("#gpu", HOSTILE)
        assert f"it runs on {HOSTILE} (sm_70)" in browser.text("#answer")
        assert f"gpu: {json.dumps(HOSTILE)}" in browser.text("#spec")
        assert browser.texts("img, b") == []

    @pytest.mark.parametrize("key", ["gpu", "driver", "platform", "build"])
    def test_a_visitors_text_stays_text(self, open_page, key):
        text = "<img/src=x>`a`$&⟦text⟧"
        browser = open_page(f"gpu=T4&{make_link([], **{key: text}) if key != 'gpu' else make_link([text])}")
        assert (text in browser.text("main"), browser.texts("img")) == (True, [])
