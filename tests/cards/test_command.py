"""`evenhand cards` as a designer uses it."""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest

import sim
from sim.experiments.setting import make_setting
from sim.studies.cards.listing import cards_like
from tests.helpers import answer, evenhand, refusal

HERE = Path(__file__).parent
STUDY = "cards showdown.py --agents sensible --games 20000 --seed 1"
SHEET = (
    "My cards\n\nName,Kind,Power,Colour,Copies,Notes\n"
    'Two,hand,2,,2,"on two\nlines"\nThree,hand,3,,2,\n\n=<b>Six,hand,6,,1,\nGhost,hand,9,,0,\n'
    "Tea,boost,0,,2,\nFeast,boost,3,,2,\nRibbon,prize,0,1,3,\n"
)


@pytest.fixture(autouse=True)
def own_game(in_a_new_folder):
    shutil.copy(HERE / "showdown.py", ".")
    Path("showdown.csv").write_text(SHEET)


def test_the_page_the_json_and_the_sheet_agree():
    found = answer(STUDY, "--out", "study")
    verdicts = {row["name"]: row["verdict"] for row in found["cards"]}
    assert (verdicts["=<b>Six"], verdicts["Tea"], verdicts["nap"]) == ("strong", "dead", "dead")
    assert "Ghost" not in verdicts
    page = Path(found["report"]).read_text(encoding="utf-8")
    assert "=&lt;b&gt;Six" in page
    assert "<b>" not in page
    for row in found["cards"]:
        assert (row["verdict"] in ("strong", "weak", "dead")) == Path(
            "study", row["replay"] or "none"
        ).exists()
    header, *rows = csv.reader(io.StringIO(evenhand("export study").stdout))
    assert header[:2] == ["Name", "verdict"]
    assert [row[0] for row in rows[:9]] == ["Two", "Three", "", "'=<b>Six", "", "Tea", "Feast", "Ribbon", ""]
    assert sorted(row[0] for row in rows[9:]) == ["hold", "nap", "push"]
    assert sim.load("study").cards().set_index("name").verdict.to_dict() == verdicts
    assert "stores no games" in refusal("export study --games")


@pytest.mark.extended
def test_counted_games_repeat_on_any_threads_and_after_an_interrupt(no_charts):
    first = answer(STUDY, "--out", "first", "--threads", 1)
    assert answer(first["command"].removeprefix("evenhand "), "--threads", 3)["cards"] == first["cards"]
    Path("first/cards.json").write_text("{")
    assert "cards.json is damaged" in refusal("report first")
    Path("first/cards.json").unlink()
    assert answer("resume first")["cards"] == first["cards"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cards pig", "pig has no cards, places or named options"),
        ("cards quix --kind letter", "quix has no card list"),
        ("cards showdown.py --cost powr", "Did you mean 'power'"),
        ("cards showdown.py --cost kind", "needs a column of numbers"),
        ("cards showdown.py --decision bost", "Did you mean 'boost'"),
        ("cards showdown.py --games 5", "games must"),
        ("cards showdown.py --games 5000 --budget 1m", "Choose one of"),
        ("cards showdown.py --margin 5", "margin must"),
        ("cards showdown.py --agents sensible,random", "seats like players"),
    ],
)
def test_a_mistake_is_refused_and_leaves_nothing(line, words):
    assert words in refusal(line)
    assert not Path("results").exists()


@pytest.mark.extended
def test_balance_asks_about_the_cards(no_charts):
    findings = answer("balance crazy_mix --games 500 --seed 1")["findings"]
    (finding,) = (own for own in findings if own["question"] == "cards")
    assert finding["verdict"] == "fair"
    assert "printed" in {card["reason"] for card in finding["cards"]}
    assert len(finding["cards"]) == 3


@pytest.mark.extended
def test_two_card_studies_show_the_edit_that_moved_a_card(no_charts):
    evenhand(STUDY, "--out", "before")
    Path("showdown.csv").write_text(SHEET.replace("Tea,boost,0", "Tea,boost,3"))
    evenhand(STUDY, "--out", "after")
    said = evenhand("compare before after").stdout
    (moved,) = (line for line in said.splitlines() if line.startswith("moved: "))
    assert re.search(r"Tea \(from −[\d.]+ to ", moved)
    assert "Tea was dead, and is now" in said and "same --budget" not in said
    assert "edited: Tea’s “Power” was 0, and is now 3.\n" in said
    unchanged = evenhand("compare before before").stdout
    assert (
        "No card’s worth has clearly moved" in unchanged and "the same rules, files and players" in unchanged
    )


def edits_after(sheet, *flags, script="showdown.py"):
    small = "--agents sensible --games 2000 --seed 1"
    evenhand(f"cards showdown.py {small} --out before")
    Path("showdown.csv").write_text(sheet)
    evenhand(f"cards {script} {small} --out after", *flags)
    return [tuple(edit.values()) for edit in answer("compare before after")["edits"]]


@pytest.mark.extended
def test_a_comparison_follows_cards_by_name_through_a_rearranged_sheet(no_charts):
    sheet = (
        "Power,Name,Kind,Colour,Copies,Notes\n0,Ribbon,prize,1,4,\n3,Feast,boost,,2,\n1,Cake,boost,,2,\n"
        "0,Tea,boost,,2,<i>hot\n6,=<b>Six,hand,,1,\n3,Three,hand,,2,\n2,Two,hand,,2,\n"
    )
    found = edits_after(sheet, "--set", "peeking=0", "--set", "cards.Two.power=1")
    assert [edit[:2] for edit in found if edit[1] == "Two"] == [("cell", "Two")]
    assert [edit for edit in found if edit[1] != "Two"] == [
        ("setting", "cards.Two.power", None, "1", None),
        ("cell", "Ribbon", "3", "4", "Copies"),
        ("card", "Cake", None, "Cake", None),
        ("cell", "Tea", None, "<i>hot", "Notes"),
        ("card", "Ghost", "Ghost", None, None),
    ]
    said = " ".join(evenhand("compare before after --out page.html").stdout.split())
    assert "Cake was added. Tea’s “Notes” was blank, and is now “<i>hot”." in said
    assert "<i>" not in Path("page.html").read_text(encoding="utf-8")


def test_a_comparison_names_an_edited_copy_of_the_script_and_needs_no_record(no_charts):
    Path("second.py").write_text(Path("showdown.py").read_text() + "# Edited.\n")
    assert edits_after(SHEET, "--set", "peeking=1", script="second.py") == [
        ("setting", "peeking", "0", "1", None),
        ("file", "second.py", "showdown.py", "second.py", None),
    ]
    Path("before/study.json").unlink()
    assert answer("compare before after")["edits"] is None


def test_a_change_may_make_one_card_the_same_as_another():
    def alike(rules):
        return cards_like(make_setting("showdown.py", rules).variant(), 0)

    assert alike({}) == []
    assert alike({"cards.Two.power": 6}) == ["=<b>Six"]
