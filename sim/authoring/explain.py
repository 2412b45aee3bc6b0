"""Turns a failure during play into the user's line and a hint."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from sim.engine import hints
from sim.engine.code_faults import contract_faults, misspelt_name
from sim.engine.engine import Mode
from sim.engine.faults import AbandonedError, CheckFailedError, NoProgressError
from sim.engine.simulator import Simulator, unheard
from sim.engine.user_code import raised_at, start_of
from sim.engine.variant import BASELINE, Variant
from sim.errors import ActionCountError, ExplainedError, InputError, PlayError
from sim.kernel.moves import require_legal

REPLAY_SECONDS = 20


def explain_failure(variant: Variant, seed: int, game_number: int, error: BaseException) -> PlayError:
    """A fault that the engine finds has no user's line, so its game is played again in plain Python."""
    if isinstance(error, ExplainedError):
        return error
    if isinstance(error, SystemError) and error.__cause__:
        # The game caught a failed check with `except`, and Python found the exception still pending.
        error = error.__cause__
    moment = ""
    if not raised_at(error) and not isinstance(error, NoProgressError):
        error, moment = _replay(variant, seed, game_number) or (error, "")
    adapter = variant.game.adapter
    if message := adapter.describe_fault(error, variant.values):
        error.args = (message,)
    if isinstance(error, CheckFailedError):
        error.args = (error.worded_by(adapter.check_messages),)
    cause = describe_error(error)
    if isinstance(error, ActionCountError) and variant.game.legal_actions:
        cause = start_of(variant.game.legal_actions).saying(cause)
    elif not raised_at(error) and not isinstance(error, PlayError):
        cause = next(contract_faults(variant.game, *map(adapter.kernel_agent, variant.agents)), cause)
    where = f"seed {seed}" if variant.name == BASELINE else f"variant {variant.name}, seed {seed}"
    return ExplainedError(f"Game {game_number} of {variant.game.name} ({where}) failed{moment}. {cause}")


@contextmanager
def explaining(simulator: Simulator) -> Iterator[None]:
    """Replace an exception from play by one that names the game, the variant and the line."""
    try:
        yield
    except AbandonedError:
        raise
    except Exception as error:
        raise explain_failure(simulator.variant, simulator.seed, simulator.game_number, error) from None


def describe_error(error: BaseException) -> str:
    """An exception from code that ran in plain Python, with the user's line if it has one."""
    line = raised_at(error)
    if line and isinstance(error, NameError | AttributeError):
        frame = list(traceback.walk_tb(error.__traceback__))[-1][0]
        is_own = frame.f_code.co_filename == line.file
        if is_own and (misspelt := misspelt_name(frame.f_code, frame.f_globals)):
            return misspelt
    message = (
        str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}".rstrip(".") + "."
    )
    message = f"{message} {hints.playing_hint(error, line.source if line else '')}".strip()
    return line.saying(message) if line else message + _refused_action(error)


def _refused_action(error: BaseException) -> str:
    """Compiled code cannot put numbers in a message, so they are read from the plain replay."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code is require_legal.__code__ and "count" in (seen := frame.f_locals):
            legal = seen["me"].actions[: seen["count"]].tolist()
            return f" It chose {seen['action']}; the legal ones were {legal!s:.200}."
    return ""


def _replay(variant: Variant, seed: int, game_number: int) -> tuple[Exception, str] | None:
    deadline = time.monotonic() + REPLAY_SECONDS
    moment = " while it was set up"
    try:
        simulator = Simulator(variant, seed, Mode.PYTHON, unheard)
        simulator.begin(game_number)
        decision = 0
        while simulator.state.ending == 0 and time.monotonic() < deadline:
            decision += 1
            moment, seat = f" at decision {decision}", simulator.state.seat
            if 0 <= seat < variant.players:
                moment += f", by seat {seat + 1} ({variant.line_up[seat].label})"
            simulator.advance(simulator.decide())
    except Exception as error:
        return error, moment
    return None
