"""What the manual shows of Python: the names, members and arguments in its code."""

import re
from functools import cache

from tests.helpers import ROOT

_CODE = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)
_KEYWORD = re.compile(r"\s*\w+=")


@cache
def _pages():
    """Each page as the code of its sections. That on the architecture promises users nothing."""
    paths = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    texts = [path.read_text(encoding="utf-8") for path in paths if path.name != "architecture.md"]
    return [[" ".join(_CODE.findall(section)) for section in re.split(r"\n##+ ", text)] for text in texts]


def _naming(name, is_by_page):
    """The code of the pages, or of the sections, in which the name stands."""
    scopes = map(" ".join, _pages()) if is_by_page else (section for page in _pages() for section in page)
    return " ".join(code for code in scopes if re.search(rf"\b{name}\b", code))


@cache
def words_beside(name):
    """The words of code on the pages that have this name."""
    return set(re.findall(r"\w+", _naming(name, is_by_page=True)))


def shows(name):
    return bool(words_beside(name))


def shows_member(owner, name):
    """As `thing.name`, `name` or `name(…)`, on a page that names its class."""
    return bool(re.search(rf"\.{name}\b|`{name}[`(]", _naming(owner, is_by_page=True)))


def arguments_of(name):
    """Those in its calls, and those that stand alone in its sections. `Game` has whole pages to itself."""
    in_calls = {word for call in _calls(name) for text in call for word in re.findall(r"^\W*(\w+)", text)}
    return in_calls | set(re.findall(r"`(\w+)[`(=]", _naming(name, is_by_page=name == "Game")))


def most_by_position(name):
    """The most arguments that any call of this name gives without their keywords."""
    return max(map(_count_by_position, _calls(name)), default=0)


def _calls(name):
    code = _naming(name, is_by_page=False)
    return [_arguments(code[call.end() :]) for call in re.finditer(rf"\b{name}\(", code)]


def _count_by_position(arguments):
    is_given = [text.strip() not in ("", "…", "...") and not _KEYWORD.match(text) for text in arguments]
    return [*is_given, False].index(False)


def _arguments(code):
    """Splits the code after a call's opening bracket at the commas of that call."""
    arguments, depth = [""], 0
    for piece in re.findall(r'"[^"\n]*"|.', code[:2000], re.DOTALL):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if depth < 0 or piece == "`":
            break
        if piece == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += piece
    return arguments
