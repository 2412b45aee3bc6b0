"""A user's file as text, however their editor or spreadsheet saved it."""

import codecs
import re
import unicodedata

from sim.errors import InputError
from sim.inputs.cells import error_at
from sim.inputs.code_pages import CODE_PAGES, likeliest_code_page
from sim.inputs.files import OLE_SIGNATURE, ZIP_SIGNATURE, UserFile

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FORMATS = {
    ZIP_SIGNATURE: "a workbook, a document or a zip archive",
    OLE_SIGNATURE: "an Excel or Word file",
    b"\x1f\x8b": "a compressed file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}
_RESAVE = "Save it as plain text in UTF-8 (in a spreadsheet: CSV UTF-8)."
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def decode(file: UserFile) -> str:
    """The text, with "\\n" for every line end, composed accents, and no invisible marks."""
    for start, kind in _OTHER_FORMATS.items():
        if file.content.startswith(start):
            raise InputError(f"{file} is {kind}, not plain text. {_RESAVE}")
    encoding = _encoding_of(file.content)
    try:
        text = file.content.decode(encoding)
    except UnicodeDecodeError as error:
        before = _unix_lines(file.content[: error.start].decode(encoding, "replace"))
        raise error_at(
            file, before.count("\n") + 1, f"the text is damaged, or in an unknown encoding. {_RESAVE}"
        ) from None
    # Ctrl-Z is how some DOS tools end a file.
    text = _unix_lines(text).rstrip("\x1a")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise error_at(file, line, f"this is not text (it holds the character {control[0]!r}). {_RESAVE}")
    if text.lstrip("\ufeff \n").startswith("```"):
        # Text copied from a web page or a chat often brings its Markdown code fence along.
        text = re.sub(r"(?m)^\ufeff? *```\w* *$", "", text)
    return without_odd_marks(text)


def without_odd_marks(text: str) -> str:
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def encoding_guess(file: UserFile) -> str:
    """For a file that is not Unicode, a sentence on how it was read, with a word by which to check that."""
    encoding = _encoding_of(file.content)
    if encoding not in CODE_PAGES:
        return ""
    words = re.findall(r"\w{0,20}[^\x00-\x7f]\w{0,20}", file.content.decode(encoding))
    guess = f"It is not UTF-8, and was read as {CODE_PAGES[encoding]}, as in {words[0]!r}."
    return f"{guess} If that is wrong, save it as UTF-8."


def _unix_lines(text: str) -> str:
    # A doubled carriage return comes from writing Windows lines through a Windows text file.
    return re.sub(r"\r{1,2}\n|\r", "\n", text)


def _encoding_of(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    # Latin text in UTF-16 has a zero in nearly every other byte.
    start = content[:1000]
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        # A file that also holds UTF-8's accented letters is a mixture, which either reading would garble.
        # Reading it as UTF-8, like one that fits no code page, finds the line to name in the error.
        is_mixture = re.search(rb"\xc3[\xa0-\xbc]", content)
        return "utf-8" if is_mixture else likeliest_code_page(content) or "utf-8"
    return "utf-8"
