"""The questions of a balance study, in the order in which they are asked. Each has a module of its own."""

from typing import Any

from sim.studies.balance.question import Question
from sim.studies.balance.questions import (
    cards,
    change,
    components,
    difficulty,
    endings,
    exploit,
    leader,
    players,
    roles,
    scenarios,
    seats,
    set_up,
    skill,
    stalls,
    strategy,
    teams,
    ties,
)

QUESTIONS: tuple[Question[Any], ...] = tuple(
    module.QUESTION
    for module in (
        players,
        scenarios,
        difficulty,
        teams,
        seats,
        roles,
        skill,
        set_up,
        strategy,
        exploit,
        cards,
        leader,
        endings,
        stalls,
        ties,
        components,
        change,
    )
)
