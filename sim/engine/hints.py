"""What numba's and Python's complaints about a game's code usually mean, in a designer's words."""

import re

ALLOCATES = (
    "This makes a new array, list or text during play. Use a loop over the items, a state field, or "
    "scratch(CONSTANT) for working space; or declare allocates=True, which is slower."
)
TEXT = "Compiled code works with numbers, not text. Use the members of an IntEnum."
DICTS = "Compiled code has no dicts or sets. Use a state array indexed by number, or a tuple for constants."
FRACTION = "This needs a whole number, but got a fraction. Divide with // instead of /, or use int(…)."
NOT_AN_ARRAY = "This indexes a single number. Remove the [...], or declare an array, such as (np.int8, 9)."
WHOLE_ARRAY = "This treats a whole array as one number. Pick an item with [index], or loop over the items."
GOT_NONE = "A value here is None. Does a function that it calls lack a `return` on some path?"
RANDOM = "Draw with below(rng, n), uniform(rng), chance(rng, p) or shuffle(rng, items, count)."
UNSUPPORTED = "Write it with loops, numbers and `math`, or work it out beforehand, in `prepare`."

_ARRAY = r"(?:readonly )?(?:nested)?array\("
# The first pattern that is found in numba's message decides. Hints may refer to the pattern's groups.
_COMPILING = (
    (r"Variable '(\w+)[^']*' is not defined", r"\1 is read before it is given a value."),
    (
        r"to signature '(.*?)' due to \"TypeError: (.*?)\"",
        r"The call has the wrong arguments: \2. The function takes \1.",
    ),
    (r"opcode \(IMPORT_", "Move the import to the top of the file."),
    (
        r"opcode \(STORE_GLOBAL|>>> setitem\(readonly",
        "Values at the top of a file are constants. "
        "Keep what changes in a state field, or in an agent's memory.",
    ),
    (r"yield in a closure", "Generator expressions, as in any(… for …), cannot be compiled. Write a loop."),
    (r"runaway recursion", "A recursive function needs a path that returns without calling itself."),
    (
        r"reflected list.*assigned to variable '(\w+)'|name '(\w+)'.*(?:<class 'list'>|empty list)",
        r"\1\2 is a list. Make it a tuple, or a numpy array.",
    ),
    (r"<class '(dict|set|frozenset)'>|reflected set|DictType|build_(map|set)|BUILD_CONST_KEY_MAP", DICTS),
    (
        r"Untyped global name '(\w+)'",
        r"\1 cannot be compiled. Use plain functions without decorators, numbers, tuples, numpy arrays and "
        r"IntEnums; keep an object's data in state fields.",
    ),
    (r">>> define\(u?int\d+\)\n", "The size of a scratch array must be a constant from the top of the file."),
    (r">>> .*\bEnum<|cast Enum<", "Derive the class from IntEnum, not from Enum."),
    (r">>> .*\b(none|OptionalType)\b|cast none|'none'|of none", GOT_NONE),
    (r">>> (str|format)\(|(>>>|cast|unify) .*(unicode_type|Literal\[str\])|FORMAT_|format spec", TEXT),
    (
        r">>> ([gs]etitem\(.*\), (Tuple\(.*|UniTuple\()?float\d+|i?([lr]shift|and_?|or_?|xor)\(.*float)",
        FRACTION,
    ),
    (r">>> ([gs]etitem|len)\((Literal|u?int|float|bool)", NOT_AN_ARRAY),
    (r">>> getitem\(Tuple", "A tuple indexed by a variable needs items of one type and size. Use np.array."),
    (r"cannot index .* with \d+ indices", "There are more indices than the array has axes."),
    (rf">>> bool\({_ARRAY}|Cannot cast \S+ to {_ARRAY}|Cannot cast {_ARRAY}.* to (u?int|float)", WHOLE_ARRAY),
    (r"NRT|nrt|_allocate|arrayexpr|Only accept returning|>>> (sorted|list)\(", ALLOCATES),
    (
        r"Can't unify return type",
        "The function returns different kinds of value. Return one kind throughout.",
    ),
    (r"Cannot unify .* for '(\w+)", r"\1 holds different kinds of value. Give each kind a name of its own."),
    (rf"Unknown attribute '(\w+)' of type {_ARRAY}", r"Arrays have no .\1. Loop over the items."),
    (
        r"Unknown attribute '(\w+)' of type Module|function 'numpy\.(\w+)",
        rf"\1\2 cannot be compiled. {UNSUPPORTED}",
    ),
    (
        r"Unknown attribute '(\w+)' of type (\w+)",
        r"A value of type \2 has no .\1. Are the arguments in order?",
    ),
    (r">>> (\w+)\((.{0,100})\)\n", rf"\1 cannot be compiled for (\2). {UNSUPPORTED}"),
)


def compiling_hint(complaint: str) -> str:
    # Each ">>>" shows a call that failed. The first is the user's; the rest lie inside numba.
    first, marker, rest = complaint.partition(">>>")
    complaint = first + marker + rest.replace(">>>", "")
    for pattern, hint in _COMPILING:
        if match := re.search(pattern, complaint):
            return match.expand(hint)
    lines = (line.strip() for line in complaint.splitlines() if not line.startswith("Failed in"))
    return f'numba says: "{next(filter(None, lines), "")[:200]}". {UNSUPPORTED}'


def playing_hint(error: BaseException, source_line: str) -> str:
    if isinstance(error, AttributeError) and isinstance(error.obj, dict):
        return f'Here the values are a dict: write values["{error.name}"].'
    if re.search("only integers|not float|'float' object cannot be|for (<<|>>|&).*'float'", str(error)):
        return FRACTION
    if isinstance(error, IndexError) and re.search("out of (bounds|range)", str(error)):
        if "actions[" in source_line:
            return "If there can be this many legal actions, raise max_actions."
        return "Make the array larger, or narrow the range of the parameter that it depends on."
    if isinstance(error, OverflowError):
        if "whole numbers" in str(error):
            return "Divide with //, or declare the field as np.float64 (for scores: fractional_scores=True)."
        return "Declare a wider type, such as np.int32."
    if isinstance(error, TypeError) and "NoneType" in str(error):
        return GOT_NONE
    return ""
