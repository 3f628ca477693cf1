"""`check` on setup.py and setup.cfg."""

from pathlib import Path

import pytest
from checking import table, told, write

NEW = "--gpu 'RTX 5090'"
ARCH = "error:gpu-arch@"

test_setup_py = table(
    "setup.py",
    ("import setuptools\nsetuptools.setup(install_requires=[\n'a',\n'torch==2.4.0'])", NEW, ARCH + "4"),
    ("A = ['a']\nA += ['torch==2.4.0']\nif __name__ == '__main__':\n    setup(install_requires=A)", NEW, ARCH + "2"),
    ("A = ['a']\nA.append('torch==2.4.0')\nK = dict(install_requires=[*A] + ['b'])\nsetup(**K)", NEW, ARCH + "2"),
    ("V = '2.4.0'\nsetup(install_requires=[f'torch=={V}'])", NEW, ARCH + "2"),
    ("def deps():\n    return ['torch==2.4.0']\nsetup(install_requires=deps())", NEW, ARCH + "2"),
    ("def main():\n    setup(install_requires='''\na\ntorch==2.4.0''')\nmain()", NEW, ARCH + "4"),
    (
        "E = {}\nE['v'] = ['torchvision==0.21.0']\nsetup(install_requires=['torch==2.8.0'], extras_require=E)",
        "",
        "error:companion-mismatch@2",
    ),
    ("setup(extras_require={':sys_platform==\"darwin\"': ['torch==2.4.0']})", NEW, ""),
    ("if a:\n    A = ['torch==2.4.0']\nelse:\n    A = ['torch==2.8.0']\nsetup(install_requires=A)", NEW, ""),
    ("setup(install_requires=['torch>=2.0'])", NEW, ""),
    ("setup(install_requires=['torch==2.8.0'], python_requires='<3.11')", "--python 3.12", "error:python@1"),
    ("UNUSED = ['torch==2.4.0']\nsetup(install_requires=['a'])", NEW, ""),
    ("A = ['torch==2.4.0']\n" + "A = A + A\n" * 60 + "setup(install_requires=A[:1])", NEW, ""),
    ("print 'torch'", "", "error:syntax@1"),
)


@pytest.mark.parametrize(
    "text",
    [
        "setup(install_requires=open('requirements.txt').read().splitlines())",
        "with open(os.path.join(here, 'requirements.txt')) as f:\n    A = [x for x in f]\nsetup(install_requires=A)",
        "def read(name):\n    return list(open(name))\nsetup(install_requires=read('requirements.txt'))",
        "def read():\n    return Path('requirements.txt').read_text().split()\nsetup(install_requires=read())",
    ],
)
def test_a_file_that_setup_py_reads_is_followed(run, text):
    write("requirements.txt", "# a\ntorch==2.4.0")
    write("setup.py", text)
    (finding,) = run("check", "setup.py", "--gpu", "RTX 5090", "--json").json["findings"]
    assert (finding["code"], finding["file"], finding["line"]) == ("gpu-arch", "requirements.txt", 2)


def test_setup_py_is_not_run_and_what_only_a_run_tells_is_said(run):
    write("setup.py", "open('ran', 'w')\nsetup(install_requires=[pick('torch')])")
    result = run("check", "setup.py", "--json")
    assert result.codes == ["not-checked"] and not told(result) and not Path("ran").exists()


test_setup_cfg = table(
    "setup.cfg",
    ("[metadata]\nname = a\n[options]\ninstall_requires =\n    a\n    # b\n    torch==2.4.0  # c", NEW, ARCH + "7"),
    ("[options]\ninstall_requires = a; torch==2.4.0", NEW, ARCH + "2"),
    (
        "[options]\ninstall_requires = torch==2.8.0\n[options.extras_require]\nv =\n    torchvision==0.21.0",
        "",
        "error:companion-mismatch@5",
    ),
    ("[flake8]\nexclude = torch, 100%", NEW, ""),
    ("[options]\ninstall_requires =\ntorch", "", "error:syntax@3"),
)
