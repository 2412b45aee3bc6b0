"""The shipped cards, users' files, and the audit."""

import re
from pathlib import Path
from statistics import fmean, pstdev

import pytest

from sim.games.quix import GAME
from sim.games.quix.cards import categories_of, letters_of
from sim.games.quix.challenges import challenges_of
from sim.kit import InputError, UserFile
from sim.loading.variants import make_variant, resolve_rules
from tests.games.quix.helpers import CHALLENGE_COLUMNS, csv_file, play

EXAMPLES = Path(__file__).parents[3] / "examples" / "quix"


def values(**rules):
    return resolve_rules(GAME, rules)


def labels(**rules):
    return next(column for column in GAME.columns if column.name == "gained").labels(values(**rules))


@pytest.mark.parametrize(("language", "hard"), [("pt", "KQUWXYZ"), ("en", "JKQUXYZ")])
def test_the_seven_rarest_initials_are_hard(language, hard):
    letters = sorted(letters_of(values(language=language)), key=lambda letter: letter.share)
    assert [letter.hard for letter in letters] == [True] * 7 + [False] * 19
    assert {letter.name for letter in letters[:7]} == set(hard)
    assert sum(letter.share for letter in letters) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("language", "hard"), [("pt", "JKQWXYZ"), ("en", "JKQVXYZ")])
def test_easy_vowels_marks_the_seven_rarest_consonants(language, hard):
    letters = letters_of(values(letters="easy_vowels", language=language))
    assert "".join(letter.name for letter in letters if letter.hard) == hard


def test_even_letters_share_the_same_words_equally():
    usual, even = (
        [letter.share for letter in letters_of(values(letters=name)) if not letter.hard]
        for name in ("standard", "even")
    )
    assert even == pytest.approx([sum(usual) / 19] * 19)


@pytest.mark.parametrize("hard", [False, True])
def test_the_readings_of_the_categories_change_their_spread_and_not_their_mean(hard):
    even, usual, uneven = (
        [card.words for card in categories_of(values(categories=name)) if card.hard == hard]
        for name in ("even", "standard", "uneven")
    )
    assert 0 == pstdev(even) < 1.5 * pstdev(usual) < pstdev(uneven)
    assert [fmean(even), fmean(uneven)] == pytest.approx([fmean(usual)] * 2, abs=0.5)


def test_the_alternative_challenges_differ_in_every_stand_in_and_in_nothing_printed():
    pairs = zip(challenges_of(values()), challenges_of(values(challenges="alternative")), strict=True)
    for usual, other in pairs:
        assert (other.name, other.base, other.stand_in) == (usual.name, usual.base, usual.stand_in)
        assert (other != usual) == usual.stand_in
        # The rulebook says which of the named challenges go by turns.
        assert other.mechanic == usual.mechanic


@pytest.mark.parametrize("name", ["challenges", "letters", "categories", "letter_recall"])
def test_each_reading_of_the_cards_and_of_recall_changes_the_games(name):
    (parameter,) = (parameter for parameter in GAME.parameters if parameter.name == name)
    settings = [parameter.default, *parameter.readings]
    assert len({play(20, {name: value})["seconds"].tobytes() for value in settings}) == len(settings) > 2


def test_labels_mark_the_stand_ins():
    titles = labels(mode="extravaganza").values()
    printed = ["Só no Palpite", "Batata Quente", "Dança das Cadeiras"]
    assert len(titles) == 10
    assert [title for title in titles if not title.endswith(" (stand-in)")] == printed
    assert list(labels(mode="extravaganza", challenges="printed").values()) == printed
    assert list(labels()) == ["so_no_palpite", "batalha_mental", "batata_quente", "furacao_cerebral"]


def test_any_name_gives_a_safe_column_of_its_own():
    names = ["Round 1", "round1", "Round-1!", "a 1 2", "7", "7 8", "<script>", "=1+1", "../x", "挑战", "謎"]
    slugs = labels(challenges=csv_file("challenge,mechanic,advance", *(f"{name},race,1" for name in names)))
    assert list(slugs.values()) == names
    for slug in slugs:
        assert re.fullmatch("[a-z0-9_]+", slug)
        assert not re.search(r"_\d+$", f"gained_{slug}")


def test_the_examples_play():
    files = {name: EXAMPLES / f"{name}.csv" for name in ("letters", "categories", "challenges")}
    rows = play(200, {**files, "mode": "extravaganza"}, players=8)
    assert (rows["ending"] > 0).all()
    assert (rows["gained"].sum(axis=0) > 0).sum() == 6


@pytest.mark.parametrize(
    ("name", "read", "clean", "portuguese"),
    [
        (
            "letters",
            letters_of,
            "letter,hard,share\nA,no,10.5\nÇ,yes,2",
            "Letra;Difícil;Frequência\na;;10,5\nç;Sim;2",
        ),
        ("letters", letters_of, "letter,share\nA,75\nB,25", "Letra;Frequência\nA;0,75\nB;0,25"),
        ("letters", letters_of, "letter,share\nA,10\nB,5", "Letra;Frequência\nA;10%\nB;5%"),
        (
            "categories",
            categories_of,
            "category,words\nPaís,40",
            "Cartas\n\nCATEGORIA;Palavras;Observação\n País ;40;x",
        ),
        (
            "challenges",
            challenges_of,
            "challenge,mechanic,letters,retreat,brain\nDança,race,players-1,1,yes",
            "Desafio;Mecânica;Letras;Recua;Cérebro\nDança;Corrida;Jogadores - 1;1;sim",
        ),
    ],
)
def test_a_portuguese_spreadsheet_reads_like_a_clean_file(name, read, clean, portuguese):
    saved = UserFile("planilha.csv", portuguese.replace("\n", "\r\n").encode("cp1252"))
    assert read(values(**{name: saved})) == read(values(**{name: csv_file(clean)}))


def test_letters_without_shares_take_the_language_s():
    (own,) = letters_of(values(letters=csv_file("letter", "s"), language="en"))
    assert own in letters_of(values(language="en"))


def challenge(row):
    return {"challenges": csv_file(CHALLENGE_COLUMNS, row)}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"letters": csv_file("letter", "A", "a")}, "line 3.*already on line 2"),
        ({"letters": csv_file("letter", "A", "Ç")}, "line 3.*not one of A to Z"),
        ({"letters": csv_file("letter,share", "A,80", "B,80")}, "adds up to 160"),
        ({"letters": csv_file("letter,share", "A,0.1", "B,0.2")}, "adds up to 0.3"),
        ({"letters": csv_file("letter,share", "A,80", "B,")}, "line 3.*share is empty"),
        ({"letters": csv_file("letter,hard", "A,yes")}, "needs 1 of the letters.*hard_cards"),
        (
            {"letters": csv_file("letter", "A", "B"), "mode": "extravaganza"},
            "Cadeiras needs 3 of the letters",
        ),
        ({"categories": csv_file("category,words", "a,0")}, "line 2.*words must be"),
        ({"categories": csv_file("category,words", "a,5")}, "Palpite needs 4 of the categories"),
        ({"categories": csv_file("category,words", *(f"c{n},5" for n in range(251)))}, "limit is 250"),
        (challenge("a,rase,1,1,1,0,,,"), "line 2.*Did you mean 'race'"),
        (challenge("a,race,1,1,1,0,,2,"), "growth does not apply to a race"),
        (challenge("a,relay,2,1,1,0,,,"), "0 letters or 1"),
        (challenge("a,relay,1,2,1,0,,,"), "one category"),
        (challenge("a,race,1,1,0,0,,,"), "moves no brain"),
        (challenge("a,race,5,4,1,0,,,"), "20 pairs"),
        ({"challenges": csv_file("challenge,mechanic,base,advance", "a,race,no,1")}, "no base challenge"),
        ({"board_pattern": ["batata"]}, "not a challenge.*batata_quente"),
        ({**challenge("Move +2,race,1,1,2,0,,,"), "board_pattern": ["Move -2"]}, "not a challenge"),
        ({**challenge("Move 2,race,1,1,2,0,,,"), "board_pattern": ["Move-2"]}, "not a challenge"),
        ({**challenge("Гонка,race,1,1,2,0,,,"), "board_pattern": ["Щит"]}, "not a challenge"),
        ({"board_pattern": []}, "board_pattern must be"),
        ({"head_start": [0, 0, 0, 29]}, "reaches the last"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rules, message):
    with pytest.raises(InputError, match=message):
        make_variant("quix", rules)


def test_the_standard_box_adds_up_but_most_rules_are_unknown():
    *components, rules = GAME.audit(values(players=8, mode="extravaganza"))
    assert [check.agrees for check in components] == [True] * 6
    computed = " ".join(check.computed for check in components)
    for figure in ("leave 19", "leave 44", "8 players use 16", "Dança das Cadeiras needs the most, 7"):
        assert figure in computed
    assert rules.agrees is None
    assert "3 of 10" in rules.computed
    assert rules.computed.count("(stand-in)") == 7


def test_the_audit_finds_too_few_letters():
    checks = GAME.audit(values(players=8, mode="extravaganza", letters=csv_file("letter", *"ABC")))
    assert [check.claim for check in checks if check.agrees is False] == [
        "26 letters, 7 of them marked “!”, leave 19",
        "There are enough letters for every challenge in play",
    ]
