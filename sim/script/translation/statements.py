"""Translates each kind of statement."""

import ast
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from sim.model.texts import code_of
from sim.script.runtime.basics import Fault
from sim.script.translation import comparing, expressions, indexing, list_methods, looping, operators
from sim.script.translation.aliasing import Assigned
from sim.script.translation.builder import Builder, Lazy, Lookup, Macro, Scope, require_result
from sim.script.translation.counters import Assignable
from sim.script.translation.source import Refusal
from sim.script.translation.specials import SEATS
from sim.script.translation.steps import If, Loop
from sim.script.translation.values import POISON, Kind, Value, whole

_CHANGES_CONSTANTS = "Values at the top of a file are constants. Keep what changes in a Counter."
_REFUSED = {
    ast.Global: _CHANGES_CONSTANTS,
    ast.Nonlocal: _CHANGES_CONSTANTS,
    ast.FunctionDef: "Move this function to the top level of the file, and pass it what it needs.",
    ast.ClassDef: "A script cannot make a class. Keep cards in a Zone, and what changes in a Counter.",
    ast.Import: "Move the import to the top of the file.",
    ast.ImportFrom: "Move the import to the top of the file.",
    ast.Try: "A script cannot use try. Test first, as in `if game.deck:`.",
    ast.With: "A script cannot use with. Read files in the card list, or at the top of the file.",
    ast.Raise: 'A script cannot use raise. To stop the run, write: assert False, "why".',
    ast.Delete: "A script cannot use del. Use items.pop(index), or move the card to another zone.",
}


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
            t.steps.append(branch := If(expressions.test(t, node.test), t.line, []))
            for steps, body in ((branch.then, node.body), (branch.otherwise, node.orelse)):
                with t.into(steps):
                    t.block(body)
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
        case _:
            raise Refusal(_REFUSED.get(type(node), "A script cannot use this kind of statement."))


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
        # In `a = b = []`, the later names share the first one's list.
        if isinstance(target, ast.Name) and value.kind in (Kind.LIST, Kind.TUPLE):
            value = replace(
                value, shared_with=value.shared_with | expressions.name_value(t, target.id).shared_with
            )


def _is_hidden_counter(t: Builder, target: ast.expr) -> bool:
    while isinstance(target, ast.Subscript):
        target = target.value
    item = t.declared.inventory.items.get(target.attr) if isinstance(target, ast.Attribute) else None
    return bool(item and item.component.seen_by != "all")


def assign(t: Builder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        assign_name(t, target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        if any(isinstance(inner, ast.Starred) for inner in target.elts):
            raise Refusal("A script cannot use * to gather values. Use a slice, as in items[1:].")
        parts = _unpacked(t, value, len(target.elts))
        for inner, part in zip(target.elts, parts, strict=True):
            assign(t, inner, part)
    else:
        assert isinstance(target, ast.Attribute | ast.Subscript)
        _target(t, target).store(value)


def assign_name(t: Builder, name: str, value: Value) -> None:
    scope: Scope = t.scope
    while name not in scope.names and scope.parent:
        scope = scope.parent
    if isinstance(value.subject, Macro):
        raise Refusal("A lambda can be used only where it is written. Write a function with def.")
    if isinstance(value.subject, Lazy) or value.subject == SEATS:
        value = t.listed(value)
    require_result(value)
    key = (scope.path, name)
    if t.version.variable_types.get(key, value.type) != value.type:
        value = t.picked(value)
        _let_dict_vary(t, key)
    t.widen(key, value.type)
    variable = t.variable(key)
    t.shared_lists += [(key, other) for other in sorted(value.shared_with - {key}, key=str)]
    t.store(variable, value)
    if variable.shared_with and not scope.is_prelude:
        t.steps.append(Assigned(line=t.line, variable=key, shared_with=value.shared_with))


def _let_dict_vary(t: Builder, key: Any) -> None:
    """A variable that has held one constant dict, and so took no memory, is about to hold another."""
    known = t.version.variable_types[key]
    if isinstance(known.subject, Lookup):
        t.version.variable_types[key], t.context.has_changed = t.picked(Value(known)).type, True


def _unpacked(t: Builder, value: Value, count: int) -> list[Value]:
    if value.kind == Kind.UNKNOWN:
        return [POISON] * count
    value = t.present(value)
    if value.kind == Kind.TUPLE:
        if len(value.parts) != count:
            raise Refusal(f"There are {count} names here, for {len(value.parts)} values.")
        # One of the lists may be about to be replaced, as in a, b = b, a.
        parts = [
            _copied(t, part) if part.shared_with and part.kind == Kind.LIST else part for part in value.parts
        ]
        return [t.kept(part) for part in parts]
    items = t.listed(value)
    with t.when(f"{items.code}[0] != {count}"):
        t.fail(Fault.UNPACKING, count, f"{items.code}[0]")
    return [t.kept(indexing.item_at(t, items, whole(index))) for index in range(count)]


def _copied(t: Builder, items: Value) -> Value:
    return t.standing_for(list_methods.copy(t, items), items.shared_with)


def _target(t: Builder, node: ast.Attribute | ast.Subscript) -> Assignable:
    found = expressions.target_or_value(t, node)
    if isinstance(found, Assignable):
        return found
    if found.kind == Kind.ZONE:
        raise Refusal("A zone cannot be replaced. Move cards into it, as in cards.move_to(zone).")
    if found.kind == Kind.GRID:
        raise Refusal("Set one place at a time, as in game.board[x, y] = 0 or player.coins = 0.")
    raise Refusal(
        "Only variables, counters and the items of lists can be set. The card list, the rules and constants "
        "never change; for a number on a card, declare a Counter with per_card=True."
    )


def _update(t: Builder, node: ast.AugAssign) -> None:
    if isinstance(node.target, ast.Name):
        name = node.target.id
        target = Assignable(expressions.name_value(t, name), lambda value: assign_name(t, name, value))
    else:
        target = _target(t, node.target)
    t.is_secret = target.is_secret
    try:
        before, change = t.operands([lambda: target.value, lambda: t.value(node.value)])
    finally:
        t.is_secret = False
    if before.kind == Kind.LIST and isinstance(node.op, ast.Add):
        list_methods.extend(t, before, change)
    elif before.kind == Kind.LIST and isinstance(node.op, ast.Mult):
        indexing.will_change(t, before)
        t.do(f"_lists.copy({before.code}, {operators.binary(t, before, node.op, change).code})")
    elif before.kind == Kind.ZONE:
        raise Refusal("A card is in one zone at a time: write card.move_to(zone).")
    else:
        target.store(operators.binary(t, before, node.op, change))


def _loop(t: Builder, node: ast.For | ast.While) -> None:
    line, loop = t.line, Loop(t.line)
    # With an `else`, a `break` must leave that too.
    whole_statement = Loop(line) if node.orelse else loop

    def run_body(inner: Loop) -> None:
        t.loops.append((whole_statement, inner))
        t.block(node.body)
        t.loops.pop()
        t.line = line

    def visit(item: Value, inner: Loop) -> None:
        assign(t, node.target, item)  # type: ignore[union-attr]
        run_body(inner)

    with t.inside(whole_statement) if node.orelse else nullcontext():
        if isinstance(node, ast.For):
            looping.iterate(t, t.value(node.iter), loop, visit)
        else:
            with t.inside(loop):
                if (condition := expressions.test(t, node.test)) != "True":
                    t.break_if(f"not {condition}", loop)
                run_body(loop)
            if not t.scope.is_prelude:
                looping.limit_rounds(t, loop)
        if node.orelse:
            t.block(node.orelse)
            t.jump(whole_statement)


def _match(t: Builder, node: ast.Match) -> None:
    subject = t.kept(t.value(node.subject))
    with t.inside(once := Loop(t.line)):
        for case in node.cases:
            t.line = case.pattern.lineno
            fits = _fits(t, subject, case.pattern)
            with (
                nullcontext() if fits == "True" else t.when(fits),
                t.when(expressions.test(t, case.guard)) if case.guard else nullcontext(),
            ):
                t.block(case.body)
                t.jump(once)
        t.jump(once)


def _fits(t: Builder, subject: Value, pattern: ast.pattern) -> str:
    match pattern:
        case ast.MatchValue():
            return comparing.equal(t, subject, t.value(pattern.value))
        case ast.MatchSingleton():
            return comparing.is_same(
                t, subject, t.value(ast.copy_location(ast.Constant(pattern.value), pattern))
            )
        case ast.MatchOr():
            return f"({' or '.join(_fits(t, subject, inner) for inner in pattern.patterns)})"
        case ast.MatchAs(pattern=None, name=None):
            return "True"
        case ast.MatchSequence(patterns=parts) if subject.kind == Kind.TUPLE and len(parts) == len(
            subject.parts
        ):
            tests = [_fits(t, *pair) for pair in zip(subject.parts, parts, strict=True)]
            return f"({' and '.join([t.truth(subject) if parts else 'True', *tests])})"
        case ast.MatchSequence() if subject.kind in (Kind.NONE, Kind.UNKNOWN):
            return "False"
    raise Refusal('A case may be a constant, such as "Gold", several joined by |, a tuple of those, or _.')


def _assertion(t: Builder, node: ast.Assert) -> None:
    message = code_of(str(node.msg.value) if isinstance(node.msg, ast.Constant) else "")
    if (condition := expressions.test(t, node.test)) == "False":
        # The loop never comes round, but it shows that nothing follows, not even a return of None.
        with t.inside(Loop(t.line)):
            t.fail(Fault.ASSERTION, 0, message)
    else:
        with t.when(f"not {condition}"):
            t.fail(Fault.ASSERTION, 0, message)
