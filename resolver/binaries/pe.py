"""Windows's libraries: 64-bit DLLs. Their GPU code and the DLLs that they need are read; their symbols are not."""

from __future__ import annotations

from typing import NamedTuple

from resolver.binaries.span import DamagedLibrary, Span

MAGIC = b"MZ"
#: Signature, number of sections, size of the optional header, and that header's magic.
_HEADER = "<4s2xH12xH2xH"
_PE32_PLUS = 0x20B
_OPTIONAL_HEADER, _IMPORT_DIRECTORY = 24, 120
_SECTION_HEADER = "<8sIIII16x"
#: Of each imported DLL, only the address of its name.
_IMPORT = "<12xI4x"
#: The limits of Windows's own loader, and far more DLLs than any library needs.
_MOST_SECTIONS, _MOST_IMPORTS = 96, 1000


class _Section(NamedTuple):
    name: bytes
    size: int
    address: int
    stored_size: int
    offset: int


class Dll:
    GPU_CODE, CONSTANTS = ".nv_fatb", ".rdata"

    def __init__(self, file: Span) -> None:
        (start,) = file.unpack("<I", 0x3C)
        signature, count, optional_size, magic = file.unpack(_HEADER, start)
        if signature != b"PE\0\0" or magic != _PE32_PLUS or count > _MOST_SECTIONS:
            raise DamagedLibrary("it is not a 64-bit DLL")
        self._file = file
        optional = file.cut(start + _OPTIONAL_HEADER, optional_size, "the optional header")
        (self._imports,) = optional.unpack("<I", _IMPORT_DIRECTORY)
        table = file.cut(optional.start + optional.size, count * 40, "the table of sections")
        self._sections = [_Section(*fields) for fields in table.unpack_records(_SECTION_HEADER)]

    def find_section(self, name: str) -> Span | None:
        found = (section for section in self._sections if section.name.rstrip(b"\0") == name.encode())
        return next(map(self._cut_section, found), None)

    def list_needed(self) -> list[str]:
        if not self._imports:
            return []
        table = self._cut_from(self._imports)
        names: list[str] = []
        for index in range(_MOST_IMPORTS):
            (address,) = table.unpack(_IMPORT, index * 20)
            if not address:
                return names
            names.append(self._cut_from(address).read_name(0))
        raise DamagedLibrary(f"it needs more than the limit of {_MOST_IMPORTS} DLLs")

    def _cut_section(self, section: _Section) -> Span:
        return self._file.cut(section.offset, min(section.size, section.stored_size), "a section")

    def _cut_from(self, address: int) -> Span:
        """Return the rest of the section that is loaded at this address."""
        for section in self._sections:
            if section.address <= address < section.address + section.size:
                whole, offset = self._cut_section(section), address - section.address
                return whole.cut(offset, whole.size - offset, "the table of imports")
        raise DamagedLibrary(f"no section holds the address {address:#x}")
