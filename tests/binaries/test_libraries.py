"""The reader of compiled libraries, against pyelftools and cuobjdump, and on damaged files."""

import random
import re
import shutil
import struct
import subprocess
import sys
import sysconfig
from pathlib import Path

import distlib
import pytest
from compiled import make_dll, make_elf, make_fatbin
from elftools.elf.elffile import ELFFile

from resolver.binaries.elf import Elf
from resolver.binaries.library import find_cxx11_abi, read_library, read_named_libraries, read_torch_exports
from resolver.binaries.loading import follow_needs
from resolver.binaries.span import DamagedLibrary, Span

CHECK_FAIL = "_ZN3c106detail14torchCheckFailEPKcS2_jRKSs"
CHECK_FAIL_11 = "_ZN3c106detail14torchCheckFailEPKcS2_jRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
CODE = make_fatbin("sm_75", "sm_90a", "sm_100f", "compute_120", "lto_90")
REAL = sorted(Path(sysconfig.get_path("platlib")).glob("[mpr]*/**/*.so"))[:8] if sys.platform == "linux" else []


def save(content, name="library"):
    Path(name).write_bytes(content)
    return Path(name)


@pytest.mark.parametrize("make", [make_elf, make_dll])
def test_gpu_code_and_needs_are_read(make):
    library = read_library(save(make(CODE + bytes(8) + CODE, needed=["libcudart.so.12", "cublas64_12.dll"])))
    assert library.archs == ("sm_75", "sm_90a", "sm_100f", "compute_120")
    assert (library.ptx_isa, len(library.fatbins)) == ("8.7", 2)
    assert library.needed == ("libcudart.so.12", "cublas64_12.dll")


def test_the_widest_fatbin_stands_for_the_library():
    commonest, stray = make_fatbin("sm_90a") * 5, make_fatbin("sm_52", "compute_52")
    library = read_library(save(make_elf(commonest + stray + make_fatbin("sm_80", "sm_86", "sm_90a"))))
    assert (library.archs, library.ptx_isa) == (("sm_80", "sm_86", "sm_90a"), None)


@pytest.mark.parametrize(("stack", "is_executable"), [(6, False), (7, True), (None, True)])
def test_a_stack_is_executable_unless_the_library_says_otherwise(stack, is_executable):
    assert read_library(save(make_elf(stack=stack))).executable_stack is is_executable


@pytest.mark.parametrize("make", [make_elf, make_dll])
def test_libraries_that_are_opened_by_name_are_found(make):
    constants = b"\0libcublas.so.12\0cannot open libfoo.so.1\0cublas64_12.dll\0"
    assert read_named_libraries(save(make(constants=constants))) == {"libcublas.so.12", "cublas64_12.dll"}


def test_only_the_symbols_that_torch_must_define_count():
    own = save(make_elf(defines=["_ZN2at3ownEv", "other"], stack=7), "libown.so")
    needs = [CHECK_FAIL, "aoti_torch_empty", "_ZTVN5torch8autograd4NodeE", "_ZN2at3ownEv", "malloc", "_ZN4atom1fEv"]
    main = save(make_elf(needed=["libown.so", "libc10.so"], needs=needs, weak=["_ZN3c104weakEv"]))
    loaded = follow_needs([main], {"libown.so": own}.get)
    assert loaded.list_torch_needs() == set(needs[:3])
    assert (loaded.outside, loaded.executable_stack) == ({"libc10.so"}, True)
    assert read_torch_exports(own) == {"_ZN2at3ownEv"}


@pytest.mark.parametrize(("symbol", "abi"), [(CHECK_FAIL, False), (CHECK_FAIL_11, True), ("aoti_torch_empty", None)])
def test_strings_show_the_abi(symbol, abi):
    assert find_cxx11_abi(frozenset([symbol])) is abi


@pytest.mark.parametrize("path", [None, *REAL], ids=lambda path: path.name if path else "made")
def test_pyelftools_agrees(path):
    path = path or save(make_elf(CODE, ["libc10.so"], [CHECK_FAIL], ["weak"], ["own"], stack=7))
    content = path.read_bytes()
    ours = Elf(Span(content, 0, len(content), "the file"))
    with path.open("rb") as stream:
        theirs = ELFFile(stream)
        needed = [tag.needed for tag in theirs.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]
        symbols = list(theirs.get_section_by_name(".dynsym").iter_symbols())
        (stack,) = theirs.iter_segments("PT_GNU_STACK")
    undefined = [each for each in symbols if each["st_shndx"] == "SHN_UNDEF"]
    assert ours.list_needed() == needed
    assert ours.list_symbols(False) == [each.name for each in undefined if each["st_info"]["bind"] == "STB_GLOBAL"]
    assert ours.list_symbols(True) == [
        each.name for each in symbols if each["st_shndx"] != "SHN_UNDEF" and each["st_info"]["bind"] != "STB_LOCAL"
    ]
    assert ours.asks_for_executable_stack() == bool(stack["p_flags"] & 1)


def test_a_real_windows_program_is_read():
    assert read_library(Path(distlib.__file__).with_name("t64.exe")).needed == ("KERNEL32.dll", "SHLWAPI.dll")


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("nvcc") and shutil.which("cuobjdump")), reason="needs nvcc and cuobjdump")
@pytest.mark.parametrize("compress", ["true", "false"])
def test_cuobjdump_agrees(compress):
    Path("kernel.cu").write_text("__global__ void fill(float *out) { *out = 1; }\n")
    codes = ["-gencode=arch=compute_80,code=[sm_80,sm_86,compute_80]", "-gencode=arch=compute_90a,code=sm_90a"]
    options = ["-shared", "-Xcompiler=-fPIC", "--cudart=none", f"-Xfatbin=-compress={compress}", "-o", "kernel.so"]
    subprocess.run(["nvcc", *codes, *options, "kernel.cu"], check=True)
    dump = subprocess.check_output(["cuobjdump", "kernel.so"], text=True)
    entries = re.findall(r"Fatbin (elf|ptx) code:\s+=+\s+arch = sm_(\w+)", dump)
    library = read_library(Path("kernel.so"))
    ours = [code.arch for fatbin in library.fatbins for code in fatbin]
    assert ours == [f"{'sm' if kind == 'elf' else 'compute'}_{arch}" for kind, arch in entries]
    assert library.archs == ("sm_80", "sm_86", "sm_90a", "compute_80")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"INPUT(libfoo.so.1)\n", "neither an ELF library nor a DLL"),
        (b"\x7fELF\1\1" + bytes(80), "not 64-bit"),
        (make_elf(CODE)[:-100], "the table of sections lies beyond the end"),
        (make_elf(CODE[:-8]), "a fatbin lies beyond the end"),
        (make_elf(CODE + b"not a fatbin at all"), "something other than a fatbin"),
        (make_elf(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 64) + bytes(64)), "shorter than its own header"),
        (make_dll(CODE)[:200], "the optional header lies beyond the end"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(DamagedLibrary, match=cause):
        read_library(save(content))


def test_endless_padding_is_refused(monkeypatch):
    monkeypatch.setattr("resolver.binaries.fatbins._MOST_STEPS", 1000)
    with pytest.raises(DamagedLibrary, match="more than the limit"):
        read_library(save(make_elf(bytes(8 * 1001))))


def test_symbols_that_share_one_long_name_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr("resolver.binaries.elf._MOST_NAME_BYTES", 1 << 20)
    with pytest.raises(DamagedLibrary, match="more than the limit"):
        read_library(save(make_elf(needs=["x" * 60_000] * 20)))


@pytest.mark.parametrize(
    "sound",
    [make_elf(CODE, ["libc10.so"], [CHECK_FAIL], defines=["own"]), make_dll(CODE, ["a.dll"])],
    ids=["elf", "dll"],
)
def test_any_damage_gives_an_answer_or_a_clean_refusal(sound):
    chance, refused = random.Random(1), 0
    for _ in range(1500):
        content = bytearray(sound[: chance.choice([len(sound), len(sound), chance.randrange(1, len(sound))])])
        for _ in range(chance.randrange(1, 6)):
            start, width = chance.randrange(len(content)), chance.choice([1, 2, 4, 8])
            content[start : start + width] = chance.choice([bytes(width), b"\xff" * width, chance.randbytes(width)])
        try:
            for read in (read_library, read_torch_exports, read_named_libraries):
                read(save(content))
        except DamagedLibrary:
            refused += 1
    assert 300 < refused < 1400
