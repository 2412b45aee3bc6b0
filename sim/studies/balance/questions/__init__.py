"""The questions of a balance study, in the order in which they are asked."""

from typing import Any

from sim.studies.balance.question import Question
from sim.studies.balance.questions import (
    cards,
    change,
    components,
    deterrent,
    difficulty,
    endings,
    exploit,
    gaps,
    leader,
    players,
    scenarios,
    set_up,
    skill,
    stalls,
    strategy,
    ties,
    unwanted,
)

QUESTIONS: tuple[Question[Any], ...] = (
    players.QUESTION,
    scenarios.QUESTION,
    difficulty.QUESTION,
    gaps.TEAMS,
    gaps.SEATS,
    gaps.ROLES,
    skill.QUESTION,
    set_up.QUESTION,
    strategy.QUESTION,
    unwanted.QUESTION,
    exploit.QUESTION,
    cards.QUESTION,
    leader.QUESTION,
    endings.QUESTION,
    stalls.QUESTION,
    ties.QUESTION,
    components.QUESTION,
    deterrent.QUESTION,
    change.QUESTION,
)
