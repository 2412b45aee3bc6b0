"""Opens a workbook, and picks the sheet to read."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sim.errors import InputError, unknown
from sim.inputs.files import UserFile, is_workbook
from sim.inputs.table_notes import listed
from sim.inputs.workbooks.sheets import Sheet

MAX_SECONDS = 60


def choose_sheet(file: UserFile, fits: Callable[[Sheet], bool], need: str) -> tuple[Sheet, list[str]]:
    """The named sheet, or else the only visible one that fits, with a sentence on that choice.

    `need` says what a sheet has if it fits, such as "a table".
    """
    sheets = _sheets_of(file)
    if file.sheet:
        return _named(file, sheets), []
    filled = [sheet for sheet in sheets if sheet.lines]
    visible = [sheet for sheet in filled if not sheet.is_hidden]
    if not filled:
        raise InputError(f"{file}: the workbook is empty. It needs a sheet with {need}.")
    # If there is no choice, the sheet's own faults make the more useful message.
    fitting = visible if len(visible) == 1 else list(filter(fits, visible))
    if len(fitting) != 1:
        cause = f"{len(fitting)} sheets have {need}" if fitting else f"no visible sheet has {need}"
        names = [f"{sheet.name!r:.80}{' (hidden)' if sheet.is_hidden else ''}" for sheet in fitting or filled]
        example = f"{file.name}#{(fitting or filled)[0].name}"
        raise InputError(f"{file}: {cause}. Name one of {listed(names)} after a #, as in {example!r:.200}.")
    (chosen,) = fitting
    if others := [repr(sheet.name) for sheet in filled if sheet is not chosen]:
        return chosen, [f"It is the only visible sheet with {need}. Sheets not read: {listed(others)}."]
    return chosen, []


def each_sheet(file: UserFile) -> list[UserFile]:
    return [replace(file, sheet=own.name) for own in _sheets_of(file)]


def with_sheet(file: UserFile, sheet: str) -> UserFile:
    """The file with the sheet that a game's code asks for."""
    if not is_workbook(file):
        raise InputError(
            f"{file} is not a workbook, but the game reads its sheet {sheet!r}. Give a workbook."
        )
    if file.sheet and _loosely(file.sheet) != _loosely(sheet):
        raise InputError(
            f"{file}: the game reads the sheet {sheet!r}. Leave '#{file.sheet}' out of the path."
        )
    return replace(file, sheet=file.sheet or sheet)


def _named(file: UserFile, sheets: list[Sheet]) -> Sheet:
    alike = [sheet for sheet in sheets if sheet.name == file.sheet]
    alike = alike or [sheet for sheet in sheets if _loosely(sheet.name) == _loosely(file.sheet)]
    if len(alike) != 1:
        raise unknown("sheet", file.sheet[:80], [sheet.name for sheet in sheets], f"in {file.name}")
    return alike[0]


def _loosely(name: str) -> str:
    return name.strip().casefold()


def _sheets_of(file: UserFile) -> list[Sheet]:
    try:
        answer = _unpacked(file.content)
    except subprocess.TimeoutExpired:
        answer = f"reading it took over {MAX_SECONDS} seconds. Copy the table to a new workbook."
    except subprocess.CalledProcessError:
        answer = "it is damaged, or is not a workbook. Open it in a spreadsheet, and save it as .xlsx or CSV."
    if isinstance(answer, str):
        raise InputError(f"{file.name}: {answer}")
    return answer


@lru_cache(maxsize=8)
def _unpacked(content: bytes) -> list[Sheet] | str:
    """On a damaged file, calamine may panic or abort its process, so it gets a process of its own."""
    # With -P, a user's own files in the current folder are not taken for modules.
    command = [sys.executable, "-P", "-m", "sim.inputs.workbooks.unpacking"]
    done = subprocess.run(command, input=content, capture_output=True, timeout=MAX_SECONDS, check=True)
    return pickle.loads(done.stdout)
