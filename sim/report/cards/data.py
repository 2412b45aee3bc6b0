"""A card study as the data of cards.json, which docs/cards.md describes."""

from typing import Any

from sim.report.cards.statements import card_statement
from sim.studies.cards.findings import CardStudy, as_data


def cards_data(study: CardStudy) -> dict[str, Any]:
    data = as_data(study)
    for own, row in zip(data["cards"], study.cards, strict=True):
        statement = card_statement(study, row)
        own |= {"headline": statement.short, "sentence": statement.long}
    return data
