"""What a command starts at once, before it has loaded the rest of the lab."""

from sim.report import drawing


def expect_report() -> None:
    drawing.start_helper()
