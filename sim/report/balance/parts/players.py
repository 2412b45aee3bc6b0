"""The league of the simulated players in the report."""

from dataclasses import asdict
from typing import Any

from sim.model.scoring import Unit
from sim.report import words
from sim.report.balance.meetings import way_in_quotes
from sim.report.balance.part import Part
from sim.report.league import league_blocks, top_sentence
from sim.report.page import Block
from sim.report.statement import Statement
from sim.studies.balance.questions import players
from sim.studies.balance.study import BalanceStudy
from sim.studies.league.findings import league_data


def state(finding: players.PlayersFinding, study: BalanceStudy) -> Statement:
    league = finding.league
    if league.beats_random:
        is_shared = len(league.top) > 1 and not league.stronger_search
        rank = "among the strongest that were" if is_shared else "the strongest that was"
        return Statement(
            finding.verdict,
            f"{way_in_quotes(finding.strongest)} is {rank} found",
            _how_strong(finding),
            nameless_claim="Some players beat random play",
            badge="players",
        )
    taught = f"a player that taught itself from {words.counted(league.training_games, 'game')}"
    tried = f"Neither {taught} nor a search" if league.of_kind("search") else f"Even {taught} did not"
    return Statement(
        finding.verdict,
        "Nothing beats random play, so this study cannot show that the game is sound",
        f"{tried} clearly beat it. Either the choices do not matter, or no player has found how.",
        badge="warning",
    )


def _how_strong(finding: players.PlayersFinding) -> str:
    league, subject = finding.league, finding.subject.label
    parts = [top_sentence(league)]
    if league.over_random:
        gain = words.distance(league.over_random, Unit(league.unit))
        parts.append(f"Among random players, {league.top[0].name} gains {gain}.")
    if league.stronger_search:
        parts.append(f"A search, {finding.strongest.label}, does better still.")
    if subject == finding.strongest.label:
        return " ".join([*parts, f"The usual players are {subject}."])
    reason = "as you asked" if finding.is_given else "since the search is too slow; a longer study may use it"
    return " ".join([*parts, f"The usual players are {subject}, {reason}."])


def blocks(answer: players.PlayersAnswer, study: BalanceStudy) -> list[Block]:
    return league_blocks(answer.findings[0].league)


def data(answer: players.PlayersAnswer | None) -> dict[str, Any]:
    league = answer.findings[0].league if answer else None
    return {
        "players": asdict(league.standings) if league and league.standings else None,
        "league": league and league_data(league),
    }


def finding_data(finding: players.PlayersFinding) -> dict[str, Any]:
    return {
        "subject": finding.subject.label,
        "strongest": finding.strongest.label,
        "beats_random": finding.league.beats_random,
        "is_settled": finding.league.is_settled,
        "training_games": finding.league.training_games,
    }


PART = Part(
    question=players.QUESTION,
    title="Who plays it best?",
    state=state,
    blocks=blocks,
    data=data,
    finding_data=finding_data,
)
