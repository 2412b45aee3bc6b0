"""Has a script say when it sets a score, so that the lead need not be looked at after every move."""

from sim.script.compiler.ir.code import SEATING, STATE, TRUE, Item
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.steps import Assign, Step, assign, rewrite


def announce_scores(version: Version) -> None:
    def with_notice(step: Step) -> list[Step]:
        targets = step.targets if isinstance(step, Assign) else ()
        sets_a_score = any(isinstance(own, Item) and own.array == STATE.score for own in targets)
        return [step, *[assign(SEATING.has_scored, TRUE, step.line)] * sets_a_score]

    rewrite(version.steps, with_notice)
