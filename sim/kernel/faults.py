"""How code that checks itself raises a fault, and lets Ctrl-C through. `engine/native.py` compiles both."""

from sim.errors import PlayError


class NumberedError(PlayError):
    """A game broke a rule. Only its adapter knows what the numbers stand for."""

    def __init__(self, fault: int, subject: int, value: int) -> None:
        super().__init__(fault, subject, value)
        self.fault, self.subject, self.value = int(fault), int(subject), int(value)


def fail(fault: int, subject: int, value: int) -> None:
    raise NumberedError(fault, subject, value)


def poll() -> None:
    """Where compiled code can be interrupted."""
