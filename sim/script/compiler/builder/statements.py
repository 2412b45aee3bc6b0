"""Translates each kind of statement."""

import ast
from contextlib import nullcontext
from functools import partial
from typing import Any

from sim.model.texts import code_of
from sim.script.compiler.builder import (
    comparing,
    expressions,
    indexing,
    items,
    list_methods,
    looping,
    operators,
)
from sim.script.compiler.builder.builder import Builder, require_result
from sim.script.compiler.builder.registry import Assignable, special
from sim.script.compiler.builder.statics import SEATS, Lazy, Macro
from sim.script.compiler.builder.values import NOTHING, POISON, Value, blank, is_there, tuple_of, whole
from sim.script.compiler.ir.code import FALSE, TRUE, Code, all_of, any_of, negation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import If, Loop
from sim.script.compiler.ir.types import ENTRY, Kind
from sim.script.runtime.basics import Fault

_CHANGES_CONSTANTS = "Values at the top of a file are constants. Keep what changes in a Counter."
_REFUSED = {
    ast.Global: _CHANGES_CONSTANTS,
    ast.Nonlocal: _CHANGES_CONSTANTS,
    ast.FunctionDef: "Move this function to the top level of the file, and pass it what it needs.",
    ast.ClassDef: "Move this class to the top level of the file, and make it a dataclass or a NamedTuple.",
    ast.Import: "Move the import to the top of the file.",
    ast.ImportFrom: "Move the import to the top of the file.",
    ast.Try: "A script cannot use try. Test first, as in `if game.deck:`.",
    ast.With: "A script cannot use with. Read files in the card list, or at the top of the file.",
    ast.Raise: 'A script cannot use raise. To stop the run, write: assert False, "why".',
}
# A longer chain of `elif` is laid out in a row, since Python limits how deep branches may lie.
_MOST_NESTED_BRANCHES = 8


def statement(t: Builder, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            pass
        case ast.Expr():
            _for_its_effect(t, node.value)
        case ast.Assign() | ast.AnnAssign():
            _assignment(t, node.targets if isinstance(node, ast.Assign) else [node.target], node.value)  # type: ignore[arg-type]
        case ast.AugAssign():
            _update(t, node)
        case ast.If():
            _branches(t, node)
        case ast.For() | ast.While():
            _loop(t, node)
        case ast.Break() | ast.Continue():
            to_leave, to_continue = t.loops[-1]
            is_break = isinstance(node, ast.Break)
            t.jump(to_leave if is_break else to_continue, is_break)
        case ast.Match():
            _match(t, node)
        case ast.Assert():
            _assertion(t, node)
        case ast.Delete():
            for target in node.targets:
                _delete(t, target)
        case _:
            raise Refusal(_REFUSED.get(type(node), "A script cannot use this kind of statement."))


def _test(t: Builder, node: ast.expr) -> Code:
    """What it guards is read even if it is refused."""
    with t.noting_refusals():
        return expressions.test(t, node)
    return POISON.code


def _branches(t: Builder, node: ast.If) -> None:
    chain = [node]
    while len(chain[-1].orelse) == 1 and isinstance(following := chain[-1].orelse[0], ast.If):
        chain.append(following)
    if len(chain) <= _MOST_NESTED_BRANCHES:
        branch = t.add(If(_test(t, node.test)))
        for steps, body in ((branch.then, node.body), (branch.otherwise, node.orelse)):
            with t.into(steps):
                t.block(body)
        return
    with t.inside(once := Loop(runs_once=True)):
        for link in chain:
            t.line = link.lineno
            with t.when(_test(t, link.test)):
                t.block(link.body)
                t.jump(once)
        t.block(chain[-1].orelse)
        t.jump(once)


def _for_its_effect(t: Builder, node: ast.expr) -> None:
    value = t.value(node)
    if not isinstance(node, ast.Call | ast.NamedExpr | ast.IfExp | ast.BoolOp) and value.kind != Kind.UNKNOWN:
        hint = ""
        if isinstance(node, ast.Compare):
            hint = " To set something, write = and not ==."
        elif value.kind == Kind.STATIC:
            hint = " To call a function, add brackets."
        raise Refusal(f"This line does nothing.{hint}")


def _assignment(t: Builder, targets: list[ast.expr], source: ast.expr) -> None:
    t.is_secret = any(_is_hidden_counter(t, target) for target in targets)
    try:
        value = t.value(source)
    finally:
        t.is_secret = False
    if len(targets) > 1 or not isinstance(targets[0], ast.Name):
        value = t.kept(t.storable(value))
    for target in targets:
        t.assign(target, value)


def _is_hidden_counter(t: Builder, target: ast.expr) -> bool:
    while isinstance(target, ast.Subscript):
        target = target.value
    item = t.declared.inventory.items.get(target.attr) if isinstance(target, ast.Attribute) else None
    return bool(item and item.component.seen_by != "all")


def assign(t: Builder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        assign_name(t, target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        stars = [place for place, own in enumerate(target.elts) if isinstance(own, ast.Starred)]
        parts = _unpacked(t, value, len(target.elts), stars[0] if stars else None)
        for inner, part in zip(target.elts, parts, strict=True):
            assign(t, inner.value if isinstance(inner, ast.Starred) else inner, part)
    else:
        assert isinstance(target, ast.Attribute | ast.Subscript)
        indexing.assignable(t, expressions.target_or_value(t, target)).store(value)


def assign_name(t: Builder, name: str, value: Value) -> None:
    scope = t.scope
    while name not in scope.names and scope.parent:
        scope = scope.parent
    if isinstance(value.subject, Macro):
        raise Refusal("This function can be used only where it is written. Write one with def.")
    if isinstance(value.subject, Lazy) or value.subject == SEATS:
        value = t.listed(value)
    require_result(value)
    key = (scope.path, name)
    if t.version.variable_types.get(key, value.type) != value.type:
        value = t.picked(value)
        _let_it_vary(t, key)
    t.widen(key, value.type)
    t.store(t.variable(key), value)


def _let_it_vary(t: Builder, key: Any) -> None:
    """A variable that has held one function or constant dict, and so took no memory, is about to hold another."""
    known = t.version.variable_types[key]
    t.context.learn_type(t.version.variable_types, key, t.picked(blank(known)).type)


def _unpacked(t: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """`star` is the place of the name that gathers the rest."""
    if value.kind == Kind.UNKNOWN:
        return [POISON] * count
    value = t.present(value)
    if value.kind == Kind.UNION:
        return list(t.by_case(value, lambda own: tuple_of(_unpacked(t, own, count, star), ENTRY)).parts)
    if value.kind != Kind.TUPLE:
        return expressions.unpacked(t, value, count) if star is None else _gathered(t, t.listed(value), count, star)
    # One of the lists may be about to be replaced, as in a, b = b, a.
    variables = {own.code for own in t.variables.values()}
    parts = [t.copied(own) if own.kind == Kind.LIST and own.code in variables else own for own in value.parts]
    parts = list(map(t.kept, parts))
    if len(parts) != count if star is None else len(parts) < count - 1:
        raise Refusal(f"There are {count} names here, for {len(parts)} values.")
    if star is not None:
        gathered = slice(star, len(parts) - (count - 1 - star))
        parts[gathered] = [t.listed(tuple_of(parts[gathered]))]
    return parts


def _gathered(t: Builder, own: Value, count: int, star: int) -> list[Value]:
    with t.when(items.count_of(own) < count - 1):
        t.fail(Fault.UNPACKING, count - 1, items.count_of(own))
    after = count - 1 - star
    parts = [t.kept(indexing.item_at(t, own, whole(index))) for index in (*range(star), *range(-after, 0))]
    parts.insert(star, indexing.part_of(t, own, whole(star), whole(-after) if after else NOTHING))
    return parts


def _update(t: Builder, node: ast.AugAssign) -> None:
    if isinstance(node.target, ast.Name):
        name = node.target.id
        target = Assignable(partial(expressions.name_value, t, name), partial(assign_name, t, name))
    else:
        target = indexing.assignable(t, expressions.target_or_value(t, node.target))
    t.is_secret, current = target.is_secret, target.read()
    try:
        before, change = t.operands([lambda: current, lambda: t.value(node.value)])
    finally:
        t.is_secret = False
    if not _changes_in_place(t, before, node.op, change):
        target.store(operators.binary(t, before, node.op, change))


def _changes_in_place(t: Builder, before: Value, node: ast.operator, change: Value) -> bool:
    """As in Python, `items += more` changes the list itself, under all its names."""
    if before.kind == Kind.ZONE:
        raise Refusal("A card is in one zone at a time: write card.move_to(zone).")
    if before.kind in (Kind.TUPLE, Kind.STATIC):
        t.make_changeable(before.type)
    if before.kind not in (Kind.LIST, Kind.DICT):
        return False
    before, sign = t.present(before), operators.sign_of(node)
    if (handler := special(before, "update")) and handler(t, before, sign, change):
        return True
    if sign == "+":
        list_methods.extend(t, before, change)
    else:
        items.replace_items(t, before, operators.binary(t, before, node, change))
    return True


def _delete(t: Builder, node: ast.expr) -> None:
    if not isinstance(node, ast.Subscript) or isinstance(node.slice, ast.Slice):
        raise Refusal("A script can use del only on one item of a list or a dict, as in del counts[key].")
    holder, index = t.values([node.value, node.slice])
    if not (handler := special(holder := t.present(holder), "delitem")):
        t.make_changeable(holder.type)
        hint = " Move the card to another zone." if holder.kind == Kind.ZONE else ""
        raise Refusal(f"Nothing can be deleted from {holder.type}.{hint}")
    handler(t, holder, index)


def _loop(t: Builder, node: ast.For | ast.While) -> None:
    line, loop, was_read = t.line, Loop(), False
    # With an `else`, a `break` must leave that too.
    whole_statement = Loop(runs_once=True) if node.orelse else loop

    def run_body(inner: Loop) -> None:
        nonlocal was_read
        was_read = True
        t.loops.append((whole_statement, inner))
        t.block(node.body)
        t.loops.pop()
        t.line = line

    def visit(item: Value, inner: Loop) -> None:
        with t.noting_refusals():
            assign(t, node.target, item)  # type: ignore[union-attr]
        run_body(inner)

    with t.inside(whole_statement) if node.orelse else nullcontext():
        if isinstance(node, ast.For):
            with t.noting_refusals():
                t.iterate(t.value(node.iter), visit, loop)
            if t.context.reads_on and not was_read:
                t.iterate(POISON, visit, loop)
        else:
            with t.inside(loop):
                if (condition := _test(t, node.test)) != TRUE:
                    t.break_if(negation(condition), loop)
                run_body(loop)
            if not t.scope.is_prelude:
                looping.limit_rounds(t, loop)
        if node.orelse:
            t.block(node.orelse)
            t.jump(whole_statement)


def _match(t: Builder, node: ast.Match) -> None:
    subject = t.kept(t.value(node.subject))
    with t.inside(once := Loop(runs_once=True)):
        for case in node.cases:
            t.line, fits = case.pattern.lineno, POISON.code
            with t.noting_refusals():
                fits = _fits(t, subject, case.pattern)
            with (
                nullcontext() if fits == TRUE else t.when(fits),
                t.when(_test(t, case.guard)) if case.guard else nullcontext(),
            ):
                t.block(case.body)
                t.jump(once)
        t.jump(once)


def _fits(t: Builder, subject: Value, pattern: ast.pattern) -> Code:
    match pattern:
        case ast.MatchValue():
            return comparing.equal(t, subject, t.value(pattern.value))
        case ast.MatchSingleton():
            return comparing.is_same(t, subject, t.value(ast.copy_location(ast.Constant(pattern.value), pattern)))
        case ast.MatchOr():
            return any_of([_fits(t, subject, inner) for inner in pattern.patterns])
        case ast.MatchAs(pattern=None, name=None):
            return TRUE
        case ast.MatchSequence(patterns=parts) if subject.kind == Kind.TUPLE and len(parts) == len(subject.parts):
            return all_of([is_there(subject), *(_fits(t, *pair) for pair in zip(subject.parts, parts, strict=True))])
        case ast.MatchSequence() if subject.kind in (Kind.NONE, Kind.UNKNOWN):
            return FALSE
    raise Refusal('A case may be a constant, such as "Gold", several joined by |, a tuple of those, or _.')


def _assertion(t: Builder, node: ast.Assert) -> None:
    message = code_of(str(node.msg.value) if isinstance(node.msg, ast.Constant) else "")
    if (condition := expressions.test(t, node.test)) == FALSE:
        # The loop never comes round, but it shows that nothing follows, not even a return of None.
        with t.inside(Loop(runs_once=True)):
            t.fail(Fault.ASSERTION, 0, message)
    else:
        with t.when(negation(condition)):
            t.fail(Fault.ASSERTION, 0, message)
