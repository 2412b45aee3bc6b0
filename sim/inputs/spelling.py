"""When two spellings are the same name. Case, accents and spacing do not count; signs and symbols do."""

import re
import unicodedata
from collections.abc import Iterable

_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—−", "-"))
# A stroke through a symbol is a combining mark too, and "≠" is not "=", so only letters lose theirs.
_ACCENTS = re.compile(r"(?<=[^\W\d_])[\u0300-\u036f]+|[\ufe0e\ufe0f]")
_JOINING_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])|(?<=\w) +- +(?=[^\W\d])")
_HYPHEN_BEFORE_A_NUMBER = re.compile(r"(?<=[^\W\d])-(?=\d)")
_WORD_OR_SYMBOL = re.compile(
    r"""
    [^\W_]+
    | (?<![^\W\d])[.,:](?=\d)           # A mark within a number, as in 1.5 or 2:1.
    | [^\w\s.,:;'"\u2018’“”()\[\]]      # Any sign or symbol, but no punctuation.
    """,
    re.VERBOSE,
)


def fold(name: str) -> str:
    """A name's words and symbols: " Based-on " and "based_on" fold alike, but "A+" and "A-" do not."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold())).casefold()
    # Unlike a hyphen, a true minus sign never joins two words.
    plain = re.sub("− *", " -", plain).translate(_DASHES)
    return "_".join(_WORD_OR_SYMBOL.findall(_JOINING_HYPHEN.sub(" ", plain))) or name.strip()


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def matching(text: str, spellings: Iterable[str]) -> list[str]:
    """The spellings that `text` could stand for, or only the closest if some differ from it less."""
    known = list(spellings)
    if alike := [spelling for spelling in known if spelling.casefold() == text.casefold()]:
        return [text] if text in alike else alike
    readings = _readings(text)
    return [spelling for spelling in known if _readings(spelling) & readings]


def _readings(name: str) -> set[str]:
    """The hyphen of "move-2" may join two words or be a minus sign."""
    return {fold(name), fold(_HYPHEN_BEFORE_A_NUMBER.sub(" -", name.translate(_DASHES)))}
