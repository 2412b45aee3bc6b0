"""The ranking of the simulated players in the report."""

from dataclasses import asdict
from typing import Any

from sim.report import strength, words
from sim.report.balance.meetings import (
    meeting_words,
    way_in_quotes,
)
from sim.report.balance.part import Part
from sim.report.page import Block
from sim.report.statement import Statement
from sim.studies.balance.questions import players
from sim.studies.balance.study import BalanceStudy


def state(finding: players.PlayersFinding, study: BalanceStudy) -> Statement:
    taught = f"a player that taught itself from {words.counted(finding.training_games, 'game')}"
    if finding.beats_random:
        return Statement(
            finding.verdict,
            f"{way_in_quotes(finding.strongest)} is the strongest that was found",
            _how_strong(finding, taught),
            nameless_claim="Some players beat random play",
            badge="players",
        )
    tried = f"Neither {taught} nor a search clearly" if finding.search else f"Even {taught} did not clearly"
    return Statement(
        finding.verdict,
        "Nothing beats random play, so this study cannot show that the game is sound",
        f"{tried} beat it. Either the choices do not matter, or no player has found how.",
        badge="warning",
    )


def _how_strong(finding: players.PlayersFinding, taught: str) -> str:
    subject, strongest = finding.subject.label, finding.strongest.label
    is_search = finding.search and finding.strongest is finding.search.lone
    evidence = finding.search if is_search else finding.over_random
    assert evidence is not None
    named = f"{strongest}, {taught}" if strongest == finding.learned.label else strongest
    text = f"That player is {named}: {meeting_words(evidence, names_margin=False)}."
    if not finding.search:
        text += " A search was too slow to try."
    elif not is_search:
        text += f" A search was tried too: {meeting_words(finding.search, names_margin=False)}."
    if subject == strongest:
        return f"{text} The headlines are about {strongest}."
    reason = "as you asked" if finding.is_given else "since the search is too slow; a longer study may use it"
    return f"{text} The headlines are about {subject}, {reason}."


def blocks(answer: players.PlayersAnswer, study: BalanceStudy) -> list[Block]:
    file = f"players/{answer.findings[0].learned.label}"
    return [
        strength.ratings_figure(answer.standings),
        f"The learned player is {file} in this study’s folder. Give it as --agents to use it again.",
    ]


def finding_data(finding: players.PlayersFinding) -> dict[str, Any]:
    return {
        "subject": finding.subject.label,
        "strongest": finding.strongest.label,
        "beats_random": finding.beats_random,
        "training_games": finding.training_games,
    }


PART = Part(
    question=players.QUESTION,
    title="Who plays it best?",
    state=state,
    blocks=blocks,
    data=lambda answer: {"players": asdict(answer.standings) if answer else None},
    finding_data=finding_data,
)
