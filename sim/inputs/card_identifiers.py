"""Turns the titles of a card list's columns into the names by which a script reads them."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from sim.inputs.spelling import without_accents
from sim.inputs.table_header import LONGEST_TITLE

_SIGN_WORDS = {"+": "plus", "-": "minus", "−": "minus", "#": "number", "%": "percent", "$": "dollars"}


def script_names(titles: Mapping[int, str]) -> dict[int, str]:
    """By place, a different identifier for each title. "name" and "copies" are kept for those columns."""
    plain = {place: _identifier(title, keeps_signs=False) for place, title in titles.items()}
    uses = Counter(plain.values())
    wanted = {
        place: name if uses[name] == 1 else _identifier(titles[place], keeps_signs=True)
        for place, name in plain.items()
    }
    asked_for, taken = set(wanted.values()), {"name", "copies"}
    last_suffix: Counter[str] = Counter()
    names = {}
    for place, stem in wanted.items():
        name = stem
        while name in taken or (name != stem and name in asked_for):
            last_suffix[stem] += 1
            name = f"{stem}_{last_suffix[stem] + 1}"
        taken.add(name)
        names[place] = name
    return names


def _identifier(title: str, keeps_signs: bool) -> str:
    # Python itself reads identifiers in the form NFKC.
    text = unicodedata.normalize("NFKC", without_accents(title[:LONGEST_TITLE])).lower()
    # Brackets within a word mark its abbreviation, as in "bl(u)e".
    text = re.sub(r"\((\w)\)(?=\w)|(?<=\w)\((\w)\)|['’]", r"\1\2", text)
    text = re.sub(r"(?<=\w)-(?=\w)|[_.,:;()\[\]]", " ", text)
    keeps_signs = keeps_signs or not any(map(str.isalnum, text))

    def spelt(character: str) -> str:
        if f"a{character}".isidentifier():
            return character
        if not keeps_signs or character.isspace():
            return " "
        word = _SIGN_WORDS.get(character) or unicodedata.name(character, "").lower().replace("-", " ")
        return f" {word} "

    name = "_".join("".join(map(spelt, text)).split())
    if not name.isidentifier():
        name = f"column_{name}".rstrip("_")
    return f"{name}_" if keyword.iskeyword(name) else name
