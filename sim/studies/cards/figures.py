"""Each subject's estimates: from its own games, from those of its family, and from the fit of all cards."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from sim.analysis.estimates import ALPHA, Estimate, critical_z
from sim.analysis.fits import Beliefs, robust_fit
from sim.analysis.stalls import allowing_for
from sim.studies.cards.face_value import BARGAIN, values_for_price
from sim.studies.cards.subjects import Subject, fields_of
from sim.studies.cards.tallies import Tally

# A share of the players who are offered a card in a game. Assumed.
HARDLY_TAKEN = 0.1
# A card is always drawn if a lucky draw adds less than this part of a copy to all that a player gets.
ALWAYS_DRAWN = 0.2
# Among fewer cards the fit says little, and each has many games of its own.
FEWEST_TO_FIT = 20
# Assumed: this share of the cards are unlike all others, by about so many margins.
ODD_SHARE, ODD_MARGINS = 0.05, 3.0
# Assumed, in margins: how far even the cards of one family, or those that the fit explains, may differ.
LEAST_DOUBT = 0.2
# A text counts in the fit only if so many cards have it.
FEWEST_WITH_A_MARK = 3
# The ratios in which the cards of a field tell of each other.
POOLED = ("worth", "barred loss", "early worth")
# A check of the shuffle must hardly ever fail by chance.
_SHUFFLE_ALPHA = 1e-6


@dataclass(frozen=True)
class Figures:
    """Those of worth and of loss hold for all subjects at once."""

    # Its swing, for a card that is turned up.
    worth: Estimate | None
    barred_loss: Estimate | None
    taken: Estimate | None
    # Whether players take it at its first offer more than hardly ever.
    is_taken_at_once: bool
    unanswered: Estimate | None
    meetings: float
    # False for a dealt card if the rules seem to look at it before they deal it.
    is_random: bool
    # For a dealt card: whether luck decides only when a player gets it, and not whether.
    is_always_drawn: bool = False
    # As supply.py describes it.
    swap_gain: Estimate | None = None
    # For a dealt card that may also come later: its worth in the first rounds.
    early_worth: Estimate | None = None
    # Narrower intervals, each end of which holds for this card 19 times in 20. None: as wide as the others.
    likely_worth: Estimate | None = None
    likely_loss: Estimate | None = None
    likely_early: Estimate | None = None
    # The standard error of the worth that its own games show, and that worth.
    error: float = 0.0
    own_worth: float = 0.0

    def despite(self, stalls: Estimate, span: float) -> "Figures":
        """Each is a difference of two results, either of which a stall may have turned."""
        names = (
            "worth",
            "barred_loss",
            "swap_gain",
            "early_worth",
            "likely_worth",
            "likely_loss",
            "likely_early",
        )
        known = {name: own for name in names if (own := getattr(self, name))}
        return replace(self, **{name: allowing_for(stalls, own, 2 * span) for name, own in known.items()})  # type: ignore[arg-type]


def figures_of(tally: Tally, subjects: Sequence[Subject], span: float, alpha: float) -> list[Figures]:
    """By each subject's own games, with intervals that cover the luck of the deals."""

    def figures(place: int, subject: Subject) -> Figures:
        if subject.method == "turn-up":
            # A swing has no known range, so one that is thrice the mean is taken to be possible unseen.
            worth = tally["swing"].mean(place, 3 * (tally["swing"].value(place) or 1), alpha)
        else:
            worth = tally["worth"].mean(place, span, alpha)
        surplus = tally["surplus"].mean(place, 1, _SHUFFLE_ALPHA)
        extra = tally["extra"].mean(place, 2)
        return Figures(
            worth=worth,
            barred_loss=tally["barred loss"].mean(place, span, alpha),
            taken=tally["taken"].share(place, alpha),
            is_taken_at_once=(tally["taken at once"].value(place) or 0) >= HARDLY_TAKEN,
            unanswered=tally["unanswered"].share(place, alpha),
            meetings=float(tally["met"].numerators[place]) / len(subject.targets),
            is_random=surplus is None or surplus.low <= 0 <= surplus.high,
            is_always_drawn=extra is not None and extra.value < ALWAYS_DRAWN,
            swap_gain=tally["swap gain"].mean(place, span, alpha),
            early_worth=tally["early worth"].mean(place, span, alpha),
        )

    return [figures(place, subject) for place, subject in enumerate(subjects)]


@dataclass(frozen=True)
class Pooling:
    """Lets the cards of one field tell of each other, and adds the luck of training to their intervals."""

    subjects: Sequence[Subject]
    tally: Tally
    # By the name of a ratio, each subject's standard error from the luck of training.
    training_errors: dict[str, np.ndarray]
    margin: float
    span: float
    alpha: float

    def of(self, by_deals: Sequence[Figures]) -> list[Figures]:
        figures = list(by_deals)
        for field in fields_of(self.subjects):
            measured = [own for own in field if figures[own].worth and figures[own].is_random]
            if not measured or self.subjects[field[0]].method == "turn-up":
                continue
            for place, (wide, likely, error) in zip(measured, self._pooled("worth", measured), strict=True):
                own = self.tally["worth"].value(place) or 0.0
                figures[place] = replace(
                    figures[place], worth=wide, likely_worth=likely, error=error, own_worth=own
                )
            if barred := [own for own in measured if figures[own].barred_loss]:
                for place, (wide, likely, _) in zip(barred, self._pooled("barred loss", barred), strict=True):
                    figures[place] = replace(figures[place], barred_loss=wide, likely_loss=likely)
            if early := [own for own in measured if figures[own].early_worth]:
                for place, (wide, likely, _) in zip(early, self._pooled("early worth", early), strict=True):
                    figures[place] = replace(figures[place], early_worth=wide, likely_early=likely)
        return figures

    def _pooled(self, name: str, places: list[int]) -> list[tuple[Estimate, Estimate, float]]:
        """For each, the interval that holds for all at once, the likely one, and its own standard error."""
        ratios, training = self.tally[name], self.training_errors[name][places]
        wide, usual = (
            [ratios.mean(own, self.span, alpha) for own in places] for alpha in (self.alpha, ALPHA)
        )
        values = np.array([own.value for own in usual if own])
        by_deals = np.array([own.half_width for own in usual if own]) / critical_z(ALPHA)
        reaches = np.hypot([own.half_width for own in wide if own], critical_z(ALPHA) * training)
        errors = np.hypot(by_deals, training)
        subjects = [self.subjects[own] for own in places]
        if len(places) >= FEWEST_TO_FIT and any(own.numbers or own.marks for own in subjects):
            expected, doubts = _expected(subjects, values, errors, LEAST_DOUBT * self.margin)
            # A bargain lies beyond what the other cards can tell of.
            doubts[[(own or 0) > BARGAIN for own in values_for_price(subjects)]] = self.span**2
            beliefs = Beliefs.shrunk(values, errors, expected, doubts, ODD_SHARE, ODD_MARGINS * self.margin)
        else:
            beliefs = Beliefs.of_measurements(values, errors)
        tails = np.maximum(scipy.special.ndtr(-reaches / errors), 1e-12)
        shares: tuple[np.ndarray | float, ...] = (0.5, tails, 1 - tails, ALPHA, 1 - ALPHA)
        ends = np.clip([beliefs.quantiles(own) for own in shares], -self.span, self.span)
        return [
            (Estimate(value, low, high), Estimate(value, likely_low, likely_high), error)
            for (value, low, high, likely_low, likely_high), error in zip(
                ends.T.tolist(), errors.tolist(), strict=True
            )
        ]


def sheet_terms(subjects: Sequence[Subject]) -> tuple[list[str], np.ndarray]:
    """The columns of numbers; and by [subject, term], those numbers and a 0 or 1 for each common text."""
    columns = list(dict.fromkeys(column for subject in subjects for column in subject.numbers))
    counts = Counter(mark for subject in subjects for mark in subject.marks)
    marks = sorted((own for own in counts if FEWEST_WITH_A_MARK <= counts[own] < len(subjects)), key=repr)
    rows = [[*(own.numbers.get(c, 0) for c in columns), *(m in own.marks for m in marks)] for own in subjects]
    return columns, np.array(rows, float).reshape(len(subjects), len(columns) + len(marks))


def _expected(
    subjects: Sequence[Subject], values: np.ndarray, errors: np.ndarray, least_doubt: float
) -> tuple[np.ndarray, np.ndarray]:
    """What all the other cards say of each one's value, and the variance of that."""
    extras = [[own.cost or 0, np.log(own.copies * own.cards_in_a_trial)] for own in subjects]
    fit = robust_fit(np.column_stack([sheet_terms(subjects)[1], extras]), values, errors)
    misses, doubts = values - fit.expected, fit.doubts + least_doubt**2
    keys = {key: number for number, key in enumerate(dict.fromkeys(own.family for own in subjects))}
    family = np.array([keys[own.family] for own in subjects])

    def of_relatives(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(family, amounts)[family] - amounts

    # A colour may matter, as trumps do, so relatives count for as much as they are seen to agree.
    sizes = np.bincount(family)[family]
    departures = (
        (misses - np.bincount(family, misses)[family] / sizes) ** 2 * sizes / np.maximum(sizes - 1, 1)
    )
    within = least_doubt**2 + (max((departures - errors**2)[sizes > 1].mean(), 0) if sizes.max() > 1 else 0)
    shared = np.maximum(doubts - within, 1e-12)
    precision = 1 / shared + of_relatives(1 / (errors**2 + within))
    return fit.expected + of_relatives(misses / (errors**2 + within)) / precision, within + 1 / precision
