"""A user's file as text, however their editor or spreadsheet saved it."""

import re
import unicodedata
from functools import lru_cache

import chardet

from sim.errors import InputError
from sim.inputs.cells import error_in_text
from sim.inputs.files import UserFile

# What spreadsheets and editors write. A short table is misread more often if chardet may choose any encoding.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs", "cp850", "cp860", "cp866", "mac_roman"),
)
_RESAVE = "Save it as plain text in UTF-8 (in a spreadsheet: CSV UTF-8)."
_INVISIBLE = re.compile("[\ufeff\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_WORDS_TO_CHECK = 3


def decode(file: UserFile) -> str:
    """The text, with "\\n" for every line end, composed accents, and no invisible marks."""
    # A doubled carriage return comes from writing Windows lines through a Windows text file.
    text = re.sub(r"\r{1,2}\n|\r", "\n", text_and_encoding(file)[0])
    if control := CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise error_in_text(
            file, line, f"this is not text (it holds the character {control[0]!r}). {_RESAVE}"
        )
    if text.lstrip("\ufeff \n").startswith("```"):
        # Text copied from a web page or a chat often brings its Markdown code fence along.
        text = re.sub(r"(?m)^\ufeff? *```\w* *$", "", text)
    return without_odd_marks(text)


def without_odd_marks(text: str) -> str:
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def encoding_guess(file: UserFile) -> str:
    """For a file that is not Unicode, a sentence on how it was read, with words by which to check that."""
    text, encoding = text_and_encoding(file)
    if text.isascii() or encoding.lower().startswith("utf"):
        return ""
    words = dict.fromkeys(re.findall(r"[A-Za-z]{0,20}[^\x00-\x7f][^\s,;|\"]{0,20}", text))
    shown = ", ".join(map(repr, list(words)[:_WORDS_TO_CHECK]))
    return f"It is not UTF-8, and was read as {encoding}, as in {shown}. If that is wrong, save it as UTF-8."


@lru_cache(maxsize=8)
def text_and_encoding(file: UserFile) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    # Ctrl-Z is how some DOS tools end a file.
    content = file.content.removesuffix(b"\x1a")
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{file} is not plain text. {_RESAVE}")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        raise InputError(f"{file}: the text is damaged. {_RESAVE}") from None
