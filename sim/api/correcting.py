"""`cards --fix`: stores each fresh study in a folder of its own, and writes the corrected sheet."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sim.inputs.cell_keys import CellKey, parse_key
from sim.inputs.corrections import corrected
from sim.report.cards.page import cards_page
from sim.report.cards.statements import cards_data
from sim.report.html import write_page
from sim.runs.manifest import REPORT
from sim.runs.writing import write_whole
from sim.studies.cards.correcting import correct
from sim.studies.cards.findings import CardStudy, write_findings
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import card_set_of
from sim.studies.cards.study import study_cards
from sim.studies.playing.step import Step
from sim.studies.training.coaching import PLAYERS


def with_corrections(first: CardStudy, inquiry: Inquiry, folder: Path, whole: Step) -> CardStudy:
    def restudy(settings: Mapping[str, object], number: int, step: Step) -> CardStudy:
        own = folder / f"corrected-{number}"
        # An interrupted study may have trained its players on other changes.
        shutil.rmtree(own, ignore_errors=True)
        (own / PLAYERS).mkdir(parents=True)
        found = study_cards(replace(inquiry, setting=inquiry.setting.changed(dict(settings))), own, step)
        write_findings(own, cards_data(found))
        write_page(cards_page(found, has_links=False), own / REPORT)
        return found

    correction, edits = correct(first, restudy, whole)
    cells = {
        (key.card, edit.column): edit.new
        for text, edit in edits.items()
        if isinstance(key := parse_key(text), CellKey)
    }
    sheets = card_set_of(inquiry.setting.variant()).files
    written = corrected(sheets, cells) if cells and sheets else []
    for new in written:
        write_whole(folder / new.name, new.content)
    return replace(
        first,
        seed=whole.seed,
        corrected=written[0].name if written else None,
        also_corrected=[new.name for new in written[1:]],
        changes=list(edits.values()),
        correction=correction,
        games=whole.budget.games,
    )
