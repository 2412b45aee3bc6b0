"""When two spellings are the same name. Case, accents and spacing do not count; signs and symbols do."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile

# East Asian keyboards type wide forms of the ASCII characters.
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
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
# As in "Tier II" and "Region B".
_LABEL = re.compile(r"[\W_]([IVXivx]+|[^\W\d_])$")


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


def is_slip_of(text: str, usual: str) -> bool:
    """Whether `text` looks like `usual` mistyped: with a stray mark, or a letter added, lost or swapped.

    Signs, digits and Roman numerals tell values apart, and so does one other letter in a short word.
    """
    typed, meant = (fold(words.strip("?!* ")).replace("_", "") for words in (text, usual))
    if typed == meant:
        return any(map(str.isalpha, meant))
    start = _shared_start(typed, meant)
    end = _shared_start(typed[start:][::-1], meant[start:][::-1])
    added, lost = typed[start : len(typed) - end], meant[start : len(meant) - end]
    has_a_letter_for_a_label = any(_LABEL.search(words) for words in (text, usual))
    if len(meant) < 4 or not start or not (added + lost).isalpha() or has_a_letter_for_a_label:
        return False
    is_swap = len(added) == 2 and added == lost[::-1]
    is_one_wrong = len(added) == len(lost) == 1 and len(meant) > 5
    return is_swap or is_one_wrong or len(added + lost) == 1


def _shared_start(first: str, second: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _readings(name: str) -> set[str]:
    """The hyphen of "move-2" may join two words or be a minus sign."""
    return {fold(name), fold(_HYPHEN_BEFORE_A_NUMBER.sub(" -", name.translate(_DASHES)))}
