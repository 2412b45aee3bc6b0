"""Compiled code holds a text, such as a decision's name, as a number that depends on the text alone."""

import hashlib
from functools import cache

_TEXTS = {0: ""}


@cache
def code_of(text: str) -> int:
    """Empty text is 0, and so is false. Even among a million texts, a clash has odds of one in a million."""
    if not text:
        return 0
    digest = hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    code = int.from_bytes(digest) >> 4 | 1 << 60
    _TEXTS[code] = text
    return code


def text_of(code: int) -> str:
    return _TEXTS.get(code, "?")
