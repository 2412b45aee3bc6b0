"""Is any card too strong, weak or dead? A brief card study, which is kept in cards/."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import Verdict, worst_verdict
from sim.runs.manifest import CARDS_FILE
from sim.studies.balance.findings import Answer, Finding, count_players
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import players
from sim.studies.cards.findings import CardRow, CardStudy, as_data, read_findings, write_findings
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import choose_columns
from sim.studies.cards.players import expert_of
from sim.studies.cards.study import has_cards, study_cards
from sim.studies.playing.budget import Budget

FOLDER = "cards"
# Where a study counts its games, this one has so many times a variant's, up to the number after it.
TIMES_THE_GAMES, MOST_GAMES = 30, 1_000_000
# With fewer games a variant, it would decide nothing.
FEWEST_GAMES = 500
SHORTEST_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class CardsFinding(Finding):
    """Its players were trained for these rules alone, so the ledger does not retest it."""

    question = "cards"
    study: CardStudy


@dataclass(frozen=True)
class CardsAnswer(Answer):
    findings: Sequence[CardsFinding]


def ask(lab: Lab, answers: Answers) -> CardsAnswer:
    folder = lab.folder / FOLDER
    if (folder / CARDS_FILE).exists():
        lab.in_hand.budget.charge_for_stored(0)
    else:
        lab.require_time([lab.setting.variant()], FEWEST_GAMES)
        folder.mkdir(exist_ok=True)
        # The league's players have tried out every card, so they serve here too, unless an agent was named.
        ranked = answers.get(players.QUESTION)
        is_given = not ranked or ranked.findings[0].is_given
        expert = expert_of(lab.league, lab.roster) if lab.league and lab.roster and not is_given else None
        inquiry = Inquiry(
            lab.setting, lab.margin, choose_columns(lab.base, None, None), lab.size, is_brief=True
        )
        games = lab.games and min(TIMES_THE_GAMES * lab.games, MOST_GAMES)
        budget = Budget.of(max(lab.in_hand.budget.left, SHORTEST_SECONDS), games)
        step = lab.in_hand.step_with("study", budget).showing("Studying the cards")
        study = study_cards(inquiry, folder, step, expert=expert)
        write_findings(folder, as_data(study))
    study = read_findings(folder)
    return CardsAnswer([finding_of(study)] if study.cards else [])


def finding_of(study: CardStudy) -> CardsFinding:
    verdict, about = worst_verdict(map(_verdict_on, study.cards)), count_players(study.players, study.player)
    return CardsFinding(verdict=verdict, about=about, study=study)


def _verdict_on(row: CardRow) -> Verdict:
    """Only a playtest can show whether people do as their model does."""
    return "undecided" if row.is_modelled else row.fairness


def has_enough_games(games: int | None) -> bool:
    return games is None or games >= FEWEST_GAMES


QUESTION = Question(
    "cards",
    ask,
    weight=30,
    suits=lambda lab: lab.can_train and has_cards(lab.base.game),
    fits=lambda lab: has_enough_games(lab.games),
)
