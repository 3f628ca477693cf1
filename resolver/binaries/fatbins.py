"""NVIDIA's container for GPU code. A library holds a run of fatbins, about one for each source file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resolver.binaries.span import DamagedLibrary, Span

_MAGIC = 0xBA55ED50
#: Magic, version, size of this header, size of the entries.
_HEADER = "<IHHQ"
#: Kind, size of this header, padded size of the payload, minor and major of the code's version, arch, flags.
_ENTRY = "<H2xIQ8xHHI8xQ"
_SMALLEST_ENTRY = 48
#: Other kinds, such as link-time IR, are never loaded.
_KINDS = {1: "compute", 2: "sm"}
_SUFFIXES = {0x100000: "a", 0x200000: "f"}
_PADDING = 8
_MOST_STEPS = 1_000_000


class Code(NamedTuple):
    #: Such as sm_86 for a cubin, or compute_90a for PTX.
    arch: str
    #: For PTX, the version of its instruction set, which decides the driver that can compile it.
    isa: tuple[int, int] | None


Fatbin = tuple[Code, ...]


def read_fatbins(section: Span) -> list[Fatbin]:
    steps = iter(range(_MOST_STEPS))
    fatbins, offset = [], 0
    while offset + _PADDING <= section.size:
        _count_step(steps)
        if section.unpack("<Q", offset) == (0,):
            offset += _PADDING
            continue
        magic, _, header_size, size = section.unpack(_HEADER, offset)
        if magic != _MAGIC or header_size < 16:
            raise DamagedLibrary(f"{section.title} holds something other than a fatbin at byte {offset}")
        fatbins.append(tuple(_read_entries(section.cut(offset + header_size, size, "a fatbin"), steps)))
        offset += header_size + size
    return fatbins


def find_widest(fatbins: Sequence[Fatbin]) -> Fatbin:
    """Return the code of the fatbin with the most distinct cubins, which stands for the library.

    Libraries mix sets: some kernels are for one GPU alone, and a stray one may be for all. So the union would pass too
    much, and the commonest set would refuse too much.
    """
    counts = Counter(tuple(sorted(set(fatbin), key=_order_code)) for fatbin in fatbins)

    def measure_width(fatbin: Fatbin) -> tuple[int, int]:
        return len({code.arch.rstrip("af") for code in fatbin if code.isa is None}), counts[fatbin]

    return max(counts, key=measure_width, default=())


def _read_entries(entries: Span, steps: Iterator[int]) -> Iterator[Code]:
    offset = 0
    while offset < entries.size:
        _count_step(steps)
        kind, header_size, size, minor, major, arch, flags = entries.unpack(_ENTRY, offset)
        if header_size < _SMALLEST_ENTRY:
            raise DamagedLibrary("an entry of a fatbin is shorter than its own header")
        offset += entries.cut(offset, header_size + size, "an entry").size
        if kind in _KINDS:
            if not 10 <= arch <= 999:
                raise DamagedLibrary(f"an entry of a fatbin is for the architecture {arch}")
            suffix = next((letter for flag, letter in _SUFFIXES.items() if flags & flag), "")
            yield Code(f"{_KINDS[kind]}_{arch}{suffix}", (major, minor) if kind == 1 else None)


def _count_step(steps: Iterator[int]) -> None:
    if next(steps, None) is None:
        raise DamagedLibrary(f"its GPU code has more than the limit of {_MOST_STEPS} entries")


def _order_code(code: Code) -> tuple[bool, int, str]:
    return code.isa is not None, len(code.arch.rstrip("af")), code.arch
