"""The zip archives of XML that .xlsx and .ods files are."""

import io
from collections.abc import Callable
from xml.parsers import expat
from zipfile import ZipFile

from sim.inputs.workbooks.survey import ENCRYPTED, MAX_UNPACKED_BYTES, Refusal

Attributes = dict[str, str]


class Archive:
    def __init__(self, content: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(content))
        parts = self._zip.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise Refusal(ENCRYPTED)
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"a workbook may unpack to {MAX_UNPACKED_BYTES:,} bytes. Copy the table to a new workbook."
            )
        # The checksums also show that no part is larger than it claims to be.
        if damaged := self._zip.testzip():
            raise ValueError(f"Wrong checksum of {damaged}")
        self._parts = {_plain(part.filename): part for part in parts}

    def __contains__(self, path: str) -> bool:
        return _plain(path) in self._parts

    def read(self, path: str) -> bytes:
        return self._zip.read(self._parts[_plain(path)])

    def parse(
        self,
        path: str,
        start: Callable[[str, Attributes], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Walk one part's XML without keeping it. Tags lose their prefixes, and attributes keep theirs."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
        if end:
            parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2])
        parser.CharacterDataHandler = text
        parser.EntityDeclHandler = _refuse_entity
        parser.Parse(self.read(path), True)

    def elements(self, path: str, tag: str) -> list[Attributes]:
        found: list[Attributes] = []
        self.parse(path, lambda own, attributes: found.append(attributes) if own == tag else None)
        return found


def _plain(path: str) -> str:
    return path.replace("\\", "/").lstrip("/").lower()


def _refuse_entity(*_: object) -> None:
    raise ValueError("No spreadsheet declares XML entities, which can expand without end.")
