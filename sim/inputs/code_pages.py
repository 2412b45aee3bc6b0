"""Tells apart the one-byte encodings in which Windows, DOS and old Macs save Western text.

Detection libraries need more text than a short table has: one accented name is often all there is. So each
reading is judged by how many of its characters stand where no Western language would put them.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

# The likeliest comes first, and wins a tie.
CODE_PAGES = {
    "cp1252": "Windows-1252",
    "cp850": "DOS (850)",
    "cp437": "DOS (437)",
    "cp860": "DOS (860)",
    "mac_roman": "Mac Roman",
}

_SAMPLE_BYTES = 20_000
_LETTER = r"[^\W\d_ªº¹²³¼½¾]"
_LOWER, _UPPER = "[a-zß-öø-ÿœšž]", "[A-ZÀ-ÖØ-ÞŒŠŽŸ]"
_ACCENTED_LOWER, _ACCENTED_UPPER = "[à-öø-ÿœšž]", "[À-ÖØ-ÞŒŠŽŸ]"
# Each pattern matches one character that is out of place.
_FAULTS = (
    # Box drawing, mathematics, Greek and loose accents, which is what letters become in the wrong code page.
    r"[\u0131\u0192\u02c6-\u03ff\u2017\u201a\u207f\u2200-\u25ff\uf8ff-\ufb02¤¦¨¬¯¶\xb8†‡‰\xad]",
    # A symbol inside a word, an opening mark after one, or a closing mark before one.
    rf"(?<={_LETTER})(?![\x00-\x7f’\xb4–—·…])[\W¹²³¼½¾ªº](?={_LETTER})",
    rf"(?<={_LETTER})[“„«\u2039¡¿£¥¢]",
    rf"(?<!\w)[”™®©µš](?={_LOWER}{_LOWER})",
    # An accented letter in the wrong case.
    rf"(?<={_LOWER}){_ACCENTED_UPPER}|(?<={_UPPER}){_ACCENTED_UPPER}(?={_LOWER})",
    rf"(?<={_UPPER}{_UPPER}){_ACCENTED_LOWER}|(?<={_UPPER}){_ACCENTED_LOWER}(?={_UPPER})",
    # A no-break space between two words is an á in DOS.
    rf"(?<={_LOWER})á(?=[A-Z\d])",
    # Portuguese endings in another code page.
    r"ä(?=o\b|os\b|es\b)|(?<=ç)ö",
    # Western words seldom have three accented letters in a row, but Cyrillic read as Western does.
    r"(?<=[^\x00-\x7f]{2})[^\x00-\x7f]",
    # DOS has ß where Windows has á.
    r"(?<=[aäöü])á|á(?=en?\b)",
)
# These are merely unusual, so they only decide between DOS and the Mac.
_RARITIES = (
    r"(?i)[ëìîïòûùÿýðþåæøšžœ]",
    r"(?i)(?<![aeiouäöü])ß|[ãõ](?![aeos\W])|ç(?![aouãõáâóôúû])",
    r"(?![\x00-\x7f])\W",
)


def likeliest_code_page(content: bytes) -> str | None:
    """The code page in which the text has the fewest faults, or None if it is nonsense in all."""
    # Only the surroundings of bytes beyond ASCII tell anything.
    pieces = re.findall(rb"(?s)[\x00-\x7f]{0,2}(?:[\x80-\xff][\x00-\x7f]{0,4})+", content)
    sample = b"\n".join(pieces)[:_SAMPLE_BYTES]
    faults = {}
    for code_page in CODE_PAGES:
        with suppress(UnicodeDecodeError):
            content.decode(code_page)
            faults[code_page] = _count(_FAULTS, sample.decode(code_page))
    fewest = min(faults.values())
    if fewest > max(2, sum(byte > 0x7F for byte in sample) / 2):
        return None
    best = [code_page for code_page, count in faults.items() if count == fewest]
    if "cp1252" in best:
        return "cp1252"
    return min(best, key=lambda code_page: _count(_RARITIES, sample.decode(code_page)))


def _count(patterns: Iterable[str], text: str) -> int:
    return sum(len(re.findall(pattern, text)) for pattern in patterns)
