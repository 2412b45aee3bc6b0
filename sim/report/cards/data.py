"""A card study as the data of cards.json, which docs/cards.md describes."""

from typing import Any

from sim.report.cards.headlines import headline
from sim.report.cards.sentences import sentence
from sim.studies.cards.findings import CardStudy, as_data


def cards_data(study: CardStudy) -> dict[str, Any]:
    data = as_data(study)
    for own, row in zip(data["cards"], study.cards, strict=True):
        own |= {"headline": headline(study, row), "sentence": sentence(study, row)}
    return data
