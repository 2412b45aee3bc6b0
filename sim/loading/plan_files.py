"""A plan as text that people can read and edit. docs/plans.md describes it."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sim.engine.planned import OTHERWISE, Vocabulary
from sim.errors import InputError, unknown
from sim.inputs.cells import error_in_text
from sim.inputs.decoding import decode
from sim.inputs.files import UserFile
from sim.kernel.planning import MOST_RULES
from sim.model.plans import ENDLESS, Condition, Count, Pick, Plan, Quantity, Rule

_PLAIN_COUNTS = {"turn": Count.TURN, "score": Count.SCORE, "lead": Count.LEAD}
_PLAIN_PICKS = {"nothing": Pick.NOTHING, "anything": Pick.ANYTHING}
_CARDS, _NUMBER = "cards", "number"
_QUOTES = str.maketrans("“”„−≤≥", '"""-{}')
_WHOLE = r"-?\d{1,9}"
_COMPARISON = re.compile(
    rf"\s*(?:and\s+|,\s*)?(.+?)\s*(<=|>=|==|[<>={{}}])\s*({_WHOLE})(?=\s|,|$)", re.IGNORECASE
)
# A name that matches would be taken for something else, or for more than a name.
_NEEDS_QUOTES = re.compile(
    r"(?i)^(nothing|anything|cards|otherwise)$|^(highest|lowest|own|total|not|never)\s|^[-#*•\d]|\s(if|in)\s|[\"“”„:,#<>=]"
)


def plan_text(plan: Plan, comment: str = "") -> str:
    lines = [f"# {line}" for line in comment.splitlines()]
    for decision, rules in plan.lists:
        lines += [f"{_written(decision)}:", *(f"    {_rule_text(rule)}" for rule in rules)]
    return "\n".join([*lines, f"{OTHERWISE}: {plan.otherwise}", ""])


def _written(name: str) -> str:
    is_plain = name.isprintable() and name == " ".join(name.split()) and not _NEEDS_QUOTES.search(name)
    return (
        name
        if is_plain
        else json.dumps(name, ensure_ascii=not name.isprintable() or bool(set("“”„") & set(name)))
    )


def _rule_text(rule: Rule) -> str:
    text = rule.pick.name.lower()
    if rule.pick in (Pick.HIGHEST, Pick.LOWEST):
        text += f" {rule.name or _NUMBER}"
    elif rule.pick == Pick.NOT:
        text += f" {_written(rule.name)}"
    elif rule.pick in (Pick.NAME, Pick.NUMBER):
        text = f"{rule.copies} x " * bool(rule.copies) + (
            _written(rule.name) if rule.pick == Pick.NAME else rule.name
        )
    tests = [test for condition in rule.conditions for test in _comparisons(condition)]
    return f"{text} if {' and '.join(tests)}" if tests else text


def _comparisons(condition: Condition) -> Iterator[str]:
    (kind, name, zone), lowest, highest = condition
    card = _written(name) if name else _CARDS
    counted = {
        Count.OWN: f"own {card}",
        Count.TOTAL: f"total {name}",
        Count.IN_ZONE: f"{card} in {zone}",
        Count.COUNTER: name,
    }.get(kind, kind.name.lower())
    if lowest == highest:
        yield f"{counted} = {lowest}"
        return
    if lowest > -ENDLESS:
        yield f"{counted} > {lowest - 1}"
    if highest < ENDLESS:
        yield f"{counted} < {highest + 1}"


def read_plan(file: UserFile, vocabulary: Vocabulary, skips_unknown: bool = False) -> tuple[Plan, int]:
    """Also returns the line that names its agent, or 0.

    A learned player's own plan `skips_unknown` lines, since nobody can edit it when a card is cut.
    """
    reader, plan, agents_line = _Reader(vocabulary), Plan(), 0
    for number, line in enumerate(decode(file).split("\n"), 1):
        text = re.sub(r"^([-*•]|\d+[.)])\s+", "", line.strip())
        if not text or text.startswith("#"):
            continue
        try:
            if agent := re.fullmatch(rf"(?i){OTHERWISE}\s*:\s*(.*?)(\s+#.*)?", text):
                if agents_line or not agent[1]:
                    raise InputError("A plan names one agent, on one line, such as `otherwise: random`.")
                plan, agents_line = plan._replace(otherwise=agent[1]), number
            else:
                plan = reader.read_line(plan, re.sub(r'\s+#[^"]*$', "", text.translate(_QUOTES)))
        except InputError as error:
            if not skips_unknown:
                raise error_in_text(file, number, str(error)) from None
    if not (plan.lists or agents_line):
        raise InputError(
            f"{file.name} has no rules. Write a decision, such as `buy:`, and its rules below it."
        )
    return plan, agents_line


class _Reader:
    """Names may hold spaces and any marks, so each part is read as a known name first."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._decision = vocabulary, ""
        self._options = [*vocabulary.cards, *vocabulary.options]

    def read_line(self, plan: Plan, text: str) -> Plan:
        for colon in re.finditer(":", text):
            if decision := _found(text[: colon.start()], self._vocabulary.decisions):
                self._decision, text = decision, text[colon.end() :].strip()
                break
        if text.endswith(":"):
            self._decision = ""
            raise unknown("decision", text[:-1].strip(), self._vocabulary.decisions)
        if not text:
            return plan
        if not self._decision:
            example = next(iter(self._vocabulary.decisions), "buy")
            raise InputError(f"A rule needs its decision on a line above it, such as `{example}:`.")
        if len(rules := (*plan.rules_at(self._decision), *self._rules(text))) > MOST_RULES:
            raise InputError(f"A decision may have {MOST_RULES} rules at most.")
        return plan.with_rules(self._decision, rules)

    def _rules(self, text: str) -> list[Rule]:
        """One, or several with commas between."""
        with suppress(InputError):
            return [self._rule(text)]
        parts = [part.strip() for part in text.split(",") if part.strip()]
        return list(map(self._rule, parts or [text]))

    def _rule(self, text: str) -> Rule:
        splits = list(re.finditer(r"(?i)\s+if\s+", text))
        for split in splits:
            if rule := self._pick(text[: split.start()]):
                return rule._replace(conditions=tuple(self._conditions(text[split.end() :])))
        if rule := self._pick(text):
            return rule
        name = text[: splits[0].start()] if splits else text
        if _found(name, self._vocabulary.decisions):
            raise InputError(f"A decision's line ends with a colon: `{name}:`.")
        if extreme := re.fullmatch(r"(?i)(highest|lowest)\s+(.*)", name):
            raise unknown("column of numbers", extreme[2], [*self._vocabulary.columns, _NUMBER])
        raise unknown(
            "card or option",
            re.sub(r"(?i)^(\d+\s*[x×]?|not|never)\s+", "", name),
            [*self._options, *_PLAIN_PICKS],
        )

    def _pick(self, text: str) -> Rule | None:
        if text.lower() in _PLAIN_PICKS:
            return Rule(_PLAIN_PICKS[text.lower()])
        if re.fullmatch(_WHOLE, text) and text not in self._vocabulary.cards:
            return Rule(Pick.NUMBER, str(int(text)))
        if name := _found(text, self._options):
            return Rule(Pick.NAME, name)
        if extreme := re.fullmatch(r"(?i)(highest|lowest)\s+(.*)", text):
            column = _found(extreme[2], [*self._vocabulary.columns, _NUMBER])
            is_a_number = column == _NUMBER and column not in self._vocabulary.columns
            return Rule(Pick[extreme[1].upper()], "" if is_a_number else column) if column else None
        if (barred := re.fullmatch(r"(?i)(not|never)\s+(.*)", text)) and (
            name := _found(barred[2], self._options)
        ):
            return Rule(Pick.NOT, name)
        counted = re.fullmatch(r"(?i)([1-9]\d{0,3})\s*[x×]?\s+(.*)", text)
        if counted and (name := _found(counted[2], self._vocabulary.cards)):
            return Rule(Pick.NAME, name, copies=int(counted[1]))
        return None

    def _conditions(self, text: str) -> Iterator[Condition]:
        while text.strip():
            if not (match := _COMPARISON.match(text)):
                raise InputError(
                    f"{text.strip()!r} is no test. Compare a count with a whole number, as in "
                    "`if turn < 3`, and join tests with `and`."
                )
            sign, limit, text = match[2], int(match[3]), text[match.end() :]
            lowest = -ENDLESS if sign[0] in "<{" else limit + (sign == ">")
            highest = ENDLESS if sign[0] in ">}" else limit - (sign == "<")
            yield Condition(self._quantity(match[1]), lowest, highest)

    def _quantity(self, text: str) -> Quantity:
        zones, counters, *_ = self._vocabulary.countable
        if text.lower() in _PLAIN_COUNTS:
            return Quantity(_PLAIN_COUNTS[text.lower()])
        if counter := _found(text, counters):
            return Quantity(Count.COUNTER, counter)
        placed = re.fullmatch(r"(?i)(.*)\s+in\s+(.*)", text)
        if placed and (zone := _found(placed[2], zones)):
            return Quantity(Count.IN_ZONE, self._card(placed[1]), zone)
        owned = re.fullmatch(r"(?i)(own|total)\s+(.*)", text)
        if owned and self._vocabulary.countable.own_zones and owned[1].lower() == "own":
            return Quantity(Count.OWN, self._card(owned[2]))
        if owned and self._vocabulary.countable.own_zones:
            if column := _found(owned[2], self._vocabulary.columns):
                return Quantity(Count.TOTAL, column)
            raise unknown("column of numbers", owned[2], self._vocabulary.columns)
        if placed:
            raise unknown("zone", placed[2], zones, "among those that a player can see")
        forms = ["own CARD", "total COLUMN"] * bool(self._vocabulary.countable.own_zones)
        forms += ["CARD in ZONE"] * bool(zones)
        raise unknown("count", text, [*_PLAIN_COUNTS, *counters, *forms])

    def _card(self, text: str) -> str:
        if text.lower() == _CARDS:
            return ""
        if name := _found(text, self._vocabulary.cards):
            return name
        raise unknown("card", text, [*self._vocabulary.cards, _CARDS])


def _found(text: str, names: Iterable[str]) -> str:
    """The name as the game spells it, or else empty."""
    text, known = text.strip(), list(names)
    if text.startswith('"'):
        with suppress(ValueError):
            text = json.loads(text)
    alike = (name for name in known if _folded(name) == _folded(text))
    return text if text in known else next(alike, "")


def _folded(name: str) -> str:
    return " ".join(name.translate(_QUOTES).replace("’", "'").casefold().split())
