"""What the manual has shown stays. Never take that out of surface.txt to make these pass."""

import re

import pytest

from tests.helpers import ROOT, extended
from tests.released import manual, surface


@pytest.mark.parametrize(
    "kinds", [extended(own) if "json" in own else own for own in surface.LISTINGS], ids="-".join
)
def test_all_that_is_pinned_is_still_offered_and_shown(kinds, no_charts):
    pinned = {(subject, item) for subject, item in surface.pinned() if subject.startswith(kinds)}
    offers = list(surface.LISTINGS[kinds]())
    assert pinned
    assert sorted(pinned - {(offer.subject, offer.item) for offer in offers}) == [], "gone or changed"
    assert sorted(pinned - surface.shown(offers)) == [], "not shown in the manual"


def test_every_line_belongs_to_a_listing():
    kinds = tuple(kind for kinds in surface.LISTINGS for kind in kinds)
    assert {subject for subject, _ in surface.pinned() if not subject.startswith(kinds)} == set()


def test_nothing_pinned_has_gained_a_required_argument():
    pinned = surface.pinned()
    subjects = {subject for subject, _ in pinned}
    offers = [*surface.command_line(), *surface.python_names()]
    pinned_arguments = {(o.subject, o.required) for o in offers if (o.subject, o.item) in pinned}
    required = {(o.subject, o.required) for o in offers if o.required and o.subject in subjects}
    assert sorted(required - pinned_arguments) == []


def test_all_that_the_manual_shows_of_scripts_is_pinned():
    pinned = {item for subject, item in surface.pinned() if subject.startswith("script")}
    page = (ROOT / "docs" / "scripts.md").read_text(encoding="utf-8")
    entries = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    members = set(re.findall(r"\.([a-z_]+)", entries))
    # These are the examples' own components, columns and options.
    assert members - pinned <= {"hand", "cost", "rank", "types", "other"}
    # The first cells of these tables name the arguments of Script(…), Zone(…) and Counter(…).
    keywords = set(re.findall(r"`([a-z_]+)`", entries))
    declared = {re.split("[#=]", item)[0] for subject, item in surface.pinned() if subject.startswith("call")}
    assert keywords - pinned - declared <= {
        "if",
        "for",
        "while",
        "break",
        "continue",
        "match",
        "assert",
        "del",
    }


def test_the_manual_is_read_strictly_enough_to_refuse_something():
    assert manual.shows_member("Row", "whole") and not manual.shows_member("Row", "decimal_marks")
    assert manual.most_by_position("Whole") == 4
    assert "low" in manual.arguments_of("Whole") and "width" not in manual.arguments_of("Circle")
    assert manual.shows("Zone") and not manual.shows("StoredRun")
