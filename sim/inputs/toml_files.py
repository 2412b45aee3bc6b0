"""The one reader of users' TOML files, with messages for the mistakes that people make in them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.errors import InputError
from sim.inputs.cells import error_in_text
from sim.inputs.decoding import decode
from sim.inputs.files import AGENT_SUFFIXES, DOCUMENT_SUFFIXES, WORKBOOK_SUFFIXES, UserFile
from sim.inputs.spelling import fold
from sim.inputs.syntax import MAX_NESTING, split_list

MAX_TOML_CHARACTERS = 1_000_000

_PATH_SUFFIXES = (".csv", ".tsv", ".txt", *DOCUMENT_SUFFIXES, *WORKBOOK_SUFFIXES, *AGENT_SUFFIXES)
_TOO_DEEP = f"tables and lists may be nested {MAX_NESTING} levels deep at most."
_BACKSLASH = "inside double quotes, \\ starts an escape. Write paths with /, or in single quotes."
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_KEY = rf"(?:{_QUOTED}|[\w. \t-])++"
# Pairs of a pattern and its hint. The first pattern that matches the faulty line, without its quoted text
# and its comment, gives the hint.
_MISTAKES = (
    (r"[“”\u2018’„«»]", "curly quotes are not TOML's. Retype them as straight ones (\")."),
    (r"[\"']", "a quote is not closed."),
    (r"^\s*(;|//)", "a comment starts with #."),
    (r"^[^=\[]*:", "write key = value, with = and not a colon."),
    (r"^[^=]*[^\x00-\x7f]|^[\s\[]*[\w-]+ +[\w-]+[^=]*[=\]]", "put a name with spaces or accents in quotes."),
    (r"^[^=\[\],]*$", "expected key = value or [table]. A title or a comment starts with #."),
    (r"=\s*$", "the value is missing."),
    (
        r"=\s*[+-]?\d{1,3}([,. ]\d{3})+\s*$",
        "write 1000 or 1_000 for a thousand, and 1.5 with a decimal point.",
    ),
    (
        r"=\s*[+-]?\d+,\d+\s*($|[,}])",
        "write a decimal point, as in 1.5, or a list in brackets, as in [1, 5].",
    ),
    (r"[=\[,]\s*(?!true|false)(?i:true|false)\b", "write true and false in lower case."),
    (r"=\s*(?i:yes|no|on|off|sim|não|verdadeiro|falso)\s*$", "write true or false, or put text in quotes."),
    (r"[=\[,]\s*[+-]?(\.\d|0\d|\d+\.(?!\d))", "write numbers as 0.5, 5 or 5.0."),
    (r"=[^\[{]*,", 'put a list in brackets, and text in quotes, as in ["a", "b"].'),
    (r"(=|=.*[\[,]|^)\s*(?!(true|false|inf|nan)\b)[^\W\d][^=]*$", 'put text in quotes, as in key = "word".'),
)


@dataclass(frozen=True)
class Document:
    file: UserFile
    data: dict[str, Any] = field(repr=False)
    text: str = field(repr=False)

    def error(self, key_path: Sequence[str | int], message: str) -> InputError:
        """An error at a key's line. The path starts at the top, and a number in it indexes an array."""
        return error_in_text(self.file, self.line_of(key_path), message)

    def line_of(self, key_path: Sequence[str | int]) -> int | None:
        """The line of the key, or else of the nearest table or value that holds it."""
        wanted = [fold(key) if isinstance(key, str) else key for key in key_path]
        has_numbers = any(isinstance(key, int) for key in wanted)
        best, best_line = 0, None
        for line, path in _keys_by_line(self.text):
            path = path if has_numbers else [key for key in path if isinstance(key, str)]
            shared = min(len(path), len(wanted))
            if shared > best and path[:shared] == wanted[:shared]:
                best, best_line = shared, line
        return best_line


def read_toml(file: UserFile) -> Document:
    text = decode(file)
    if len(text) > MAX_TOML_CHARACTERS:
        raise error_in_text(file, None, f"a TOML file may have {MAX_TOML_CHARACTERS:,} characters.")
    for number, line in enumerate(text.split("\n"), 1):
        # The parser's time and memory grow with the square of a dotted key's depth.
        if line.count(".") > 100 and re.search(r"(\.[^.,=]*+){100}", _syntax_of(line)):
            raise error_in_text(file, number, _TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explain(file, text, str(error)) from None
    except RecursionError:
        raise error_in_text(file, None, _TOO_DEEP) from None
    except ValueError:
        raise error_in_text(file, None, "a number has too many digits.") from None
    return Document(file, _tidy(data, [], Document(file, data, text)), text)


def _tidy(value: Any, path: list[str | int], document: Document) -> Any:
    """The value with its keys stripped, refusing what would otherwise be misread."""
    if len(path) > MAX_NESTING:
        raise document.error(path, _TOO_DEEP)
    if isinstance(value, list):
        return [_tidy(item, [*path, index], document) for index, item in enumerate(value)]
    if isinstance(value, dict):
        table = {}
        for key, item in value.items():
            if key.strip() in table:
                raise document.error([*path, key], f"{key.strip()!r} is given twice. Keep one.")
            table[key.strip()] = _tidy(item, [*path, key], document)
        return table
    # "data\new.csv" is valid TOML, but its \n is read as a line break, so the path would be wrong.
    is_path = isinstance(value, str) and value.strip().lower().endswith(_PATH_SUFFIXES)
    if is_path and re.search("[\b\t\n\f\r]", value.rstrip()):
        raise document.error(path, _BACKSLASH)
    return value


def _syntax_of(line: str) -> str:
    """The line without its comment, and with each quoted text replaced by 0, so only syntax is left."""
    return re.sub(_QUOTED, "0", line[:10_000]).partition("#")[0]


def _explain(file: UserFile, text: str, complaint: str) -> InputError:
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", complaint)
    lines = text.rstrip().split("\n")
    number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    line = lines[number - 1].strip()
    complaint = complaint[: place.start()] if place else complaint
    if re.search("overwrite|twice|Duplicate|redefine|immutable", complaint):
        cause = "this key or table is given twice. Keep one."
    elif "\\" in line and re.search("Unescaped|hex value|Unicode scalar", complaint):
        cause = _BACKSLASH
    else:
        hints = (hint for pattern, hint in _MISTAKES if re.search(pattern, _syntax_of(line)[:300]))
        cause = next(hints, f"this is not valid TOML ({complaint[:200]}).")
        if complaint == "Unclosed array":
            cause = "a list needs commas between its items, and ] at its end."
    return error_in_text(file, number, f"{cause} The line reads: {line[:120]}")


def _keys_by_line(text: str) -> Iterator[tuple[int, list[str | int]]]:
    """The full, folded path of each table header and each key that starts a line."""
    table: list[str | int] = []
    seen: dict[tuple[str | int, ...], int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if header := re.match(rf"\s*(\[\[?)({_KEY})\]\]?\s*(#|$)", line):
            table = []
            keys = _split_key(header[2])
            for depth, key in enumerate(keys, 1):
                table.append(key)
                if header[1] == "[[" and depth == len(keys):
                    seen[tuple(table)] = seen.get(tuple(table), -1) + 1
                if tuple(table) in seen:
                    table.append(seen[tuple(table)])
            yield number, table
        elif assignment := re.match(rf"({_KEY})=", line):
            yield number, [*table, *_split_key(assignment[1])]


def _split_key(dotted: str) -> list[str]:
    return [fold(part.strip("\"'")) for part in split_list(dotted.strip().replace('."', '. "'), ".")]
