"""A finding in words, with a short and a long form that both open with the same claim."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sim.analysis.estimates import Verdict
from sim.report import words
from sim.report.page import Callout, Figure, Spotlight
from sim.report.titles import spaced

MOST_WORDS = 25
UNCLEAR = "It is not yet clear whether"


@dataclass(frozen=True)
class Statement:
    """Each kind of finding has one function that makes its statement, and every output draws from that."""

    # None for a figure that is not judged.
    verdict: Verdict | None
    # The verdict in words, with no full stop, such as "Seat 1 is favoured".
    claim: str
    # Whole sentences that give the figures with their intervals, and who played.
    evidence: str
    _: KW_ONLY
    # The assumed values that another reading of would overturn it. They are never cut.
    rests_on: Sequence[str] = ()

    # For the short form: where the claim holds, such as " with strong players".
    where: str = ""
    # For the short form: its one rough figure, such as "it wins 62% more often than seat 2". The first of
    # these wordings that fits is used.
    gists: Sequence[str] = ()
    # For the short form: the claim without the designer's own names, in case those are too long.
    nameless_claim: str = ""
    # For the short form: a further sentence, which is kept before the gist is.
    sequel: str = ""
    # What a first screen adds beneath the short form, in words as plain.
    aside: str = ""

    # The verdict in a word or two, where the finding has its own.
    badge: str = ""
    # A word for a finding that is no problem, and that a designer should hear of all the same.
    notable: str = ""
    # Whether it is undecided because too many games stall.
    is_left_open: bool = False
    # Its one picture, and what its estimate measures.
    figure: Figure | None = None
    axis: str = ""

    @property
    def short(self) -> str:
        """At most 25 words, with no identifier and no interval."""
        provisos = provisos_for(self.rests_on)
        claims = [self.claim + self.where + proviso for proviso in provisos]
        wordings = [
            *(f"{claims[0]}: {gist}" for gist in self.gists),
            *claims,
            *((self.nameless_claim or self.claim) + proviso for proviso in provisos),
        ]
        texts = [spaced(f"{wording}. {self.sequel}") for wording in wordings]
        return next((text for text in texts if len(text.split()) <= MOST_WORDS), texts[-1])

    @property
    def long(self) -> str:
        return f"{self.claim}{provisos_for(self.rests_on)[0]}. {self.evidence}".strip()

    def callout(self, detail: str = "") -> Callout:
        """The long form."""
        return Callout(self.badge, self.verdict or "", self.long, detail)

    def spotlight(self) -> Spotlight:
        """The short form, followed by the evidence and the picture."""
        badge, tone = (self.notable, "notable") if self.notable else (self.badge, self.verdict or "")
        return Spotlight(Callout(badge, tone, self.short, self.evidence), self.figure)


def provisos_for(assumed: Sequence[str]) -> list[str]:
    """The fullest wording first."""
    if not assumed:
        return [""]
    named = words.listed([f"“{spaced(name)}”" for name in assumed])
    if len(assumed) == 1:
        return [f", if the assumed {named} is right", ", if an assumed value is right"]
    counted = f", if {len(assumed)} assumed values are right"
    return [f", if the assumed {named} are right", counted] if len(assumed) == 2 else [counted]


def claim_for(verdict: Verdict, fair: str, unfair: str, whether: str) -> str:
    return {"fair": fair, "unfair": unfair, "undecided": f"{UNCLEAR} {whether}"}[verdict]
