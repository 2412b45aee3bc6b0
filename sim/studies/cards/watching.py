"""A game that shows a flagged card at work."""

from collections.abc import Sequence
from dataclasses import replace

from sim.engine.engine import Mode
from sim.engine.steering import order_for
from sim.kernel.events import Form
from sim.kernel.steering import Steer
from sim.model.texts import text_of
from sim.results.playthrough import Playthrough
from sim.studies.cards.orders import under
from sim.studies.cards.subjects import Subject
from sim.studies.cards.trials import TrialResults
from sim.studies.replay import play_through


def game_with(subject: Subject, place: int, trials: TrialResults, mode: Mode) -> Playthrough | None:
    """The one in which a strong card did best, or another did worst. So it is vivid, and not typical."""
    is_strong, variant = trials.judgements[place].verdict == "strong", trials.variant
    if not (example := (trials.tally.best if is_strong else trials.tally.worst).get(place)):
        return None
    cards, seat = variant.game.card_set(variant.values).cards, f"Seat {example.seat + 1}"
    target = example.target
    names = [cards[own].name if target.form == Form.CARD else text_of(own) for own in target.names]
    story = f"{names[0]} is turned up in round {example.round}."
    if subject.method == "choice":
        variant = under(variant, order_for(1 << example.seat, (Steer.TAKE_AT_ONCE, target)))
        otherwise = "the same" if not example.result else "worse" if example.result > 0 else "better"
        story = (
            f"{seat} takes {subject.name} at its first chance. Barred from it, it did {otherwise} on this "
            "deal."
        )
    elif subject.method == "deal":
        story = f"{seat} is dealt {names[0]}."
    played = play_through(variant, trials.seed, example.game, mode)
    return replace(played, subject=story, marked=_marked(played, names, example.seat, example.round))


def _marked(played: Playthrough, names: Sequence[str], seat: int, round_number: int) -> tuple[int, ...]:
    """The seat's own choices of it; or else any step that it has a part in, or else the end of its round."""
    round_end = tuple(n for n, frame in enumerate(played.frames) if frame.length >= round_number)[:1]
    return played.frames_with(names, chosen_by=seat) or played.frames_with(names) or round_end
