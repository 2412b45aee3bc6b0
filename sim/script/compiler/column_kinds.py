"""Decides whether a script reads a column such as 1, 2, ?, 4 as text, or as numbers with a placeholder.

Both are sound: ranks such as 9, 10, J are compared as text, and a cost is computed with. So it is text unless
the script cannot be translated with that, or would take a 0 for true, or one "?" for the equal of another.
"""

from collections.abc import Callable
from dataclasses import replace

from sim.inputs.card_columns import Kind
from sim.inputs.card_lists import CardColumn
from sim.inputs.marks import is_word, says_no, stands_for_no_value
from sim.inputs.numerals import readings_of
from sim.script.compiler.ir.context import Analysis, Declarations
from sim.script.compiler.ir.source import Place

_CONVERSIONS = {"int", "float"}


def with_settled_kinds(declared: Declarations, analyse: Callable[[Declarations], Analysis]) -> Declarations:
    """The declarations with each such column of the kind that the script needs."""
    cards = declared.cards
    mixed = {name: own for name, own in cards.columns.items() if own.computed_kind} if cards else {}
    if not (cards and mixed):
        return declared

    def with_computed(names: set[str]) -> Declarations:
        kinds: dict[str, Kind] = {name: kind for name in names if (kind := mixed[name].computed_kind)}
        return replace(declared, cards=cards.computing_with(kinds))

    def trial(names: set[str]) -> Analysis:
        return analyse(with_computed(names))

    def suspects(analysis: Analysis) -> set[str]:
        """The columns that may cause a refusal or a wrong result, and are never compared with a text."""
        compared = {column for use in analysis.text_uses if use.constants for column in use.among.columns}
        tested = {column for use in analysis.text_uses if not use.constants for column in use.among.columns}
        wrongly_tested = {name for name in tested & mixed.keys() if _is_no_test_for_blanks(mixed[name])}
        read = analysis.columns & mixed.keys() if _faults(analysis) else set()
        unfinished = {name for name in analysis.columns & mixed.keys() if _lacks_only_values(mixed[name])}
        methods = {name: {own.name for own in analysis.methods_on(name)} for name in mixed}
        converted = {name for name in mixed if methods[name] & _CONVERSIONS}
        searched = {name for name in mixed if methods[name] - _CONVERSIONS}
        return (read | wrongly_tested | unfinished | converted) - compared - searched

    computed: set[str] = set()
    analysis = trial(computed)
    # A refusal hides the rest of its line, which may read further columns.
    while further := suspects(analysis) - computed:
        computed |= further
        analysis = trial(computed)
    for name in sorted(computed):
        without = trial(computed - {name})
        is_needless = _faults(without) == _faults(analysis) and (
            _faults(analysis) or name not in suspects(without)
        )
        if is_needless or _faults(without) < _faults(analysis):
            computed, analysis = computed - {name}, without
    return with_computed(computed)


def _faults(analysis: Analysis) -> set[tuple[Place, str]]:
    return set(analysis.refusals or analysis.echoes)


def _lacks_only_values(column: CardColumn) -> bool:
    """Whether all that makes it text are cells such as "?" and "n/a"."""
    words = [cell for cell in column.values if is_word(cell)]
    return bool(words) and all(map(stands_for_no_value, words))


def _is_no_test_for_blanks(column: CardColumn) -> bool:
    """`if card.rank` may well ask whether a card has one, but not among marks, zeros or a lone stray word."""
    cells = [cell for cell in column.values if cell]
    has_a_lone_stray = sum(not readings_of(cell) for cell in cells) == 1
    return column.computed_kind == "flag" or has_a_lone_stray or any(map(says_no, set(cells)))
