"""What a change of the rules costs, in words."""

from sim.report import words
from sim.report.titles import spaced
from sim.results.variant_summary import VariantSummary
from sim.studies.balance.side_effects import SIDE_EFFECTS, raised

# A smaller change in length is not worth a designer's attention.
NOTABLE_LENGTH = 0.02
# A side effect that rises: in the evidence, and on the first screen.
_RISING = {"ties": ("shared wins go", "end in a tie"), "stalls": ("stalls go", "never finish")}


def price(before: VariantSummary, after: VariantSummary, length_unit: str) -> tuple[str, str]:
    """In the evidence, and on the first screen."""
    costs = []
    if change_in_length := _change_in_length(before, after):
        lengths = f"{after.length.value:,.1f} {length_unit} against {before.length.value:,.1f}"
        costs.append((f"play is {change_in_length} ({lengths})", f"play is {change_in_length}"))
    for name, share in after.endings.items():
        was = before.endings.get(name)
        if share.value and not (was and was.value) and name != "stalled":
            ending = f"of games end in a new way (“{spaced(name)}”)"
            costs.append((f"{words.percent(share)} {ending}", f"{words.rough_percent(share)} {ending}"))
    for name in raised(after):
        rough = f"{words.rough_percent(getattr(after, name))} of games {_RISING[name][1]}"
        costs.append((rise(name, before, after), rough))
    if not costs:
        added = "ties or stalls" if after.scoring.minds_ties else "stalls"
        none = f"It adds no clear {added}, and no clear change in length of {NOTABLE_LENGTH:.0%} or more."
        return none, none
    in_full, roughly = zip(*costs, strict=True)
    return f"With it, {words.listed(in_full)}.", f"With it, {words.listed(roughly)}."


def rise(name: str, before: VariantSummary, after: VariantSummary) -> str:
    """`name` is "ties" or "stalls"."""
    return (
        f"{_RISING[name][0]} from {words.plain_percent(getattr(before, name).value)} to "
        f"{words.percent(getattr(after, name))}, where the limit is "
        f"{words.plain_percent(SIDE_EFFECTS[name].limit)}"
    )


def _change_in_length(before: VariantSummary, after: VariantSummary) -> str:
    """Empty where it is unclear or slight."""
    assert after.versus_baseline is not None
    lengthening, ratio = after.versus_baseline.length, after.length.value / (before.length.value or 1)
    if lengthening.low <= 0 <= lengthening.high or abs(ratio - 1) < NOTABLE_LENGTH:
        return ""
    if ratio >= 1.5:
        return f"{ratio:.1f} times as long"
    return f"{abs(ratio - 1):.0%} {'longer' if ratio > 1 else 'shorter'}"
