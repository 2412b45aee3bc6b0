"""Who hears how far a run has come."""


class Progress:
    """Hears nothing; the command line's version draws a bar."""

    def begin(self, doing: str, games: int | None = None) -> None:
        pass

    def advance(self, games: int) -> None:
        pass

    def show_compiling(self, line: str | None) -> None:
        """How far a long compilation has come; None when it is over."""
