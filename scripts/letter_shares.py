"""Writes Quix!'s letter tables from the word lists of `wordfreq` (Robyn Speer). Only figures are kept.

Evenhand does not depend on `wordfreq`. Install it in an environment of its own, and run this file there.
"""

import csv
import unicodedata
from collections import Counter
from pathlib import Path
from string import ascii_uppercase

from wordfreq import top_n_list

DATA = Path(__file__).resolve().parent.parent / "sim" / "games" / "quix" / "data"
LANGUAGES = ("pt", "en")
COMMONEST = 20_000
# Shorter entries are mostly articles, pronouns and abbreviations, which answer no category.
SHORTEST = 4
HARD_LETTERS = 7


def plain_words(language: str) -> list[str]:
    """The commonest words, each once, in capitals and without accents."""
    decomposed = (unicodedata.normalize("NFD", word) for word in top_n_list(language, COMMONEST))
    words = ("".join(c for c in word if not unicodedata.combining(c)).upper() for word in decomposed)
    return [word for word in words if len(word) >= SHORTEST and word.isascii() and word.isalpha()]


def write_table(language: str) -> None:
    words = plain_words(language)
    initials = Counter(word[0] for word in words)
    finals = Counter(word[-1] for word in words)
    hard = sorted(ascii_uppercase, key=lambda letter: initials[letter])[:HARD_LETTERS]
    with (DATA / f"letters_{language}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["letter", "hard", "share", "final_share"])
        for letter in ascii_uppercase:
            shares = [f"{100 * counts[letter] / len(words):.3f}" for counts in (initials, finals)]
            writer.writerow([letter, "yes" if letter in hard else "no", *shares])


if __name__ == "__main__":
    for code in LANGUAGES:
        write_table(code)
