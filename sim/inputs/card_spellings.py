"""Finds the cells of a text column that a script would miss, since they are spelt unlike the others."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from sim.inputs.spelling import FULL_WIDTH, fold, is_slip_of, without_accents

_LONGEST_VALUE = 60
# A spelling that several rows share is a slip only if the usual one is this many times as common.
_RARITY = 5


@lru_cache(maxsize=256)
def twins(cells: tuple[str, ...]) -> dict[str, str]:
    """The usual spelling of each text that differs from it only in case, accents or width."""
    usual: dict[str, str] = {}
    found = {t: usual.setdefault(_plain(t), t) for t, _ in Counter(cells).most_common()}
    return {text: spelling for text, spelling in found.items() if text != spelling}


def _plain(text: str) -> str:
    return without_accents(text.translate(FULL_WIDTH).casefold())


@lru_cache(maxsize=256)
def slips(cells: tuple[str, ...]) -> dict[str, str]:
    """The usual spelling of each rare text that looks like a slip of the pen, such as "land." or "lnad"."""
    uses = Counter(cell for cell in cells if 0 < len(cell) <= _LONGEST_VALUE)
    by_stem: dict[str, list[str]] = {}
    found = {}
    for text, count in sorted(uses.items(), key=lambda use: (-use[1], len(use[0]))):
        stems = _stems(text)
        for usual in (usual for stem in stems for usual in by_stem.get(stem, ())):
            is_rare = uses[usual] > 1 and (count == 1 or uses[usual] >= _RARITY * count)
            # Nobody means two things by "land" and "land.", however often each occurs.
            if (is_rare or text.rstrip(".,;") == usual.rstrip(".,;")) and is_slip_of(text, usual):
                found[text] = usual
                break
        else:
            for stem in stems if count > 1 else stems[:1]:
                by_stem.setdefault(stem, []).append(text)
    return found


def _stems(text: str) -> list[str]:
    """Its letters and digits, whole and with each left out in turn. A slip shares one with what was meant."""
    letters = "".join(filter(str.isalnum, fold(text)))
    return [
        letters,
        *(letters[:at] + letters[at + 1 :] for at in range(len(letters)) if letters[at].isalpha()),
    ]


def slips_of_word(cells: Sequence[str], word: str) -> dict[str, str]:
    """By cell, its correction, where a search for a word that several cells hold just misses a lone one."""
    if not word.isalpha() or sum(word in cell for cell in cells) < 2:
        return {}
    lacking = [(cell, own) for cell in cells if word not in cell for own in set(re.findall(r"\w+", cell))]
    uses = Counter(own for _, own in lacking)
    return {
        cell: cell.replace(own, word)
        for cell, own in lacking
        if uses[own] == 1 and not word.startswith(own) and is_slip_of(own, word)
    }
