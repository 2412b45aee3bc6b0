"""Lists in JSON, YAML and TOML, in the shapes that people write, as tables with a row for each entry."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sim.inputs.cells import error_at, unreadable
from sim.inputs.document_trees import Tree, read_tree
from sim.inputs.files import UserFile
from sim.inputs.marks import is_word
from sim.inputs.quantities import surely_names_copies
from sim.inputs.spelling import fold, is_slip_of
from sim.inputs.table_header import columns_named_by, is_usual_title, name_rank
from sim.inputs.table_lines import MAX_COLUMNS, Line
from sim.inputs.table_notes import listed
from sim.inputs.tables import Table, Wanted
from sim.inputs.workbooks.survey import MAX_CELLS

Entry = dict[str, Tree]

_GROUP = "group"
_CARD_KEYS = ("cards", "cartas", "cartes", "karten", "carte", "card_list", "cardlist")
# Keys that stand beside the cards, and are none.
_OTHER_KEY = re.compile(
    r"[_.$].*|x-.*|meta(data)?|info|about|settings|config|schema|base|defaults?|templates?"
)


def read_document(file: UserFile, wanted: Wanted) -> Table:
    shapes = _Shapes(file, wanted)
    entries = [dict(_flattened(entry, "")) for entry in shapes.entries_in(read_tree(file), "")]
    if not any(entries):
        example = '[{"name": "Hut", "cost": 1}, {"name": "Hall", "cost": 3}]'
        raise error_at(file, None, f"it holds no list of entries, such as {example}.")
    table = _as_table(file, [entry for entry in entries if any(entry.values())])
    if shapes.passed_over:
        table.remarks.append(
            f"Keys that were not read: {listed([f'{k!r:.80}' for k in shapes.passed_over])}."
        )
    table.doubts += dict.fromkeys(shapes.doubts)
    return table


class _Shapes:
    """Finds the entries, however they are wrapped, grouped or keyed."""

    def __init__(self, file: UserFile, wanted: Wanted) -> None:
        self.file, self.wanted = file, wanted
        self.passed_over: list[str] = []
        self.doubts: list[str] = []

    def entries_in(self, tree: Tree, key: str) -> list[Entry]:
        """`key` is the one under which the tree stands."""
        if isinstance(tree, list):
            return self._in_list([item for item in tree if item != ""], key)
        return self._in_mapping(tree, key) if isinstance(tree, dict) else []

    def _in_list(self, items: list[Any], key: str) -> list[Entry]:
        if items and all(isinstance(item, list) for item in items):
            return self._in_rows(items)
        entries: list[Entry] = []
        for item in items:
            if isinstance(item, list):
                raise error_at(self.file, None, f"entry {len(entries) + 1} is a list, unlike the others.")
            if isinstance(item, str):
                entries.append({self._name_title: item})
            elif cards := self._key_of_cards(item, must_hold_entries=True):
                group = next((item[title] for title in item if name_rank(title) is not None), "")
                entries += _grouped(self.entries_in(item[cards], cards), group)
            else:
                entries += self._in_item(item, key, items)
        return entries

    def _in_item(self, item: Entry, key: str, items: list[Any]) -> list[Entry]:
        """In YAML, a list's item may start with its name, as in "- Hut:"."""
        first, value = next(iter(item.items()), ("", ""))
        is_named_by_key = bool(item) and not self._is_title(first) and (len(item) == 1 or value == "")
        neighbours = [other for other in items[:3] if isinstance(other, dict) and other is not item]
        if not is_named_by_key or any(first in other for other in neighbours):
            return [item]
        if value == "":
            return [self._named(first, {title: cell for title, cell in item.items() if title != first})]
        return self._in_mapping(item, key)

    def _in_rows(self, rows: list[list[Any]]) -> list[Entry]:
        header, *body = rows
        if all(isinstance(item, dict) for row in rows for item in row):
            return self._in_list([item for row in rows for item in row], "")
        is_header = all(
            isinstance(title, str) and (is_word(title) or name_rank(header[0]) == 0) for title in header
        )
        if not is_header or len(set(header)) < len(header) or any(len(row) > len(header) for row in body):
            raise error_at(self.file, None, "the first list must give each column a title of its own.")
        return [dict(zip(header, row, strict=False)) for row in body]

    def _in_mapping(self, mapping: dict[str, Any], key: str) -> list[Entry]:
        if cards := self._key_of_cards(mapping, must_hold_entries=False):
            self._pass_over(mapping, [cards])
            return self.entries_in(mapping[cards], cards)
        if isinstance(mapping.get("columns"), list) and isinstance(mapping.get("data"), list):
            return self._in_list([mapping["columns"], *mapping["data"]], key)
        if by_column := self._in_columns(mapping):
            return by_column
        holders = {
            name: value
            for name, value in mapping.items()
            if not isinstance(value, str)
            if not _OTHER_KEY.fullmatch(name) or (name == "base" and self._holds_entries(value))
        }
        groups = self._groups_among(holders)
        lists = {name: value for name, value in holders.items() if isinstance(value, list)}
        if (
            any(self._is_name_title(name) and isinstance(mapping[name], str) for name in mapping)
            and not groups
        ):
            return [mapping]
        if groups := groups or (lists if len(lists) == len(holders) else {}):
            self._pass_over(mapping, list(groups))
            found = {name: self.entries_in(value, name) for name, value in groups.items()}
            return [
                e for name, own in found.items() for e in (_grouped(own, name) if len(found) > 1 else own)
            ]
        if holders:
            # A card with no properties has nothing after its name.
            names = [name for name, value in mapping.items() if name in holders or value == ""]
            self._pass_over(mapping, names)
            return [self._named(name, mapping[name] or {}) for name in names]
        # Each name has one value, as in "Copper: 60". The key above them may say what it is.
        title = key if self._is_title(key) and fold(key) not in _CARD_KEYS else "amount"
        cells = {name: cell for name, cell in mapping.items() if isinstance(cell, str)}
        return [self._named(name, {title: cell}) for name, cell in cells.items()]

    def _in_columns(self, mapping: dict[str, Any]) -> list[Entry]:
        """The entries of a mapping from each column to its cells, as pandas writes one; or none."""
        columns: list[Any] = [
            dict(enumerate(cells)) if isinstance(cells, list) else cells for cells in mapping.values()
        ]
        if not any(map(self._is_title, mapping)):
            return []
        if not all(isinstance(cells, dict) and cells.keys() == columns[0].keys() for cells in columns):
            return []
        if any(isinstance(cell, dict) for cells in columns for cell in cells.values()):
            return []
        entries = {at: dict(zip(mapping, (cells[at] for cells in columns), strict=True)) for at in columns[0]}
        if all(str(at).isdigit() for at in entries):
            return list(entries.values())
        is_by_name = 2 * sum(map(self._is_title, mapping)) >= len(mapping)
        if is_by_name and not any(map(self._is_title, entries)):
            return [self._named(name, entry) for name, entry in entries.items()]
        return []

    def _groups_among(self, holders: dict[str, Any]) -> dict[str, Any]:
        """A card whose properties are all nested looks like a group, but the cards beside it give it away."""
        groups = {name: value for name, value in holders.items() if self._holds_entries(value)}
        sure = {
            name: value
            for name, value in groups.items()
            if isinstance(value, list) or self._key_of_cards(value, must_hold_entries=True)
        }
        mappings = [value for name, value in holders.items() if isinstance(value, dict) and name not in sure]
        inner_keys = Counter(key for mapping in mappings for key in mapping)
        share_keys = len(mappings) > 1 and len(mappings) in inner_keys.values()
        has_cards = any(value and not self._holds_entries(value) for value in mappings)
        inner = (value for mapping in mappings for value in mapping.values() if isinstance(value, dict))
        has_titles_inside = any(any(map(self._is_title, value)) for value in inner)
        return sure if (share_keys or has_cards) and not has_titles_inside else groups

    def _key_of_cards(self, mapping: dict[str, Any], must_hold_entries: bool) -> str | None:
        """A card may have a property called "cards" too, which is how many it draws."""
        keys = [k for k, value in mapping.items() if fold(k) in _CARD_KEYS and not isinstance(value, str)]
        return next((key for key in keys if self._holds_entries(mapping[key]) or not must_hold_entries), None)

    def _holds_entries(self, tree: Tree) -> bool:
        """Whether it is a group of entries, and not one entry or a list of words."""
        if isinstance(tree, list):
            return any(not isinstance(item, str) for item in tree)
        if isinstance(tree, str) or not tree:
            return False
        if self._key_of_cards(tree, must_hold_entries=True):
            return True
        if any(map(self._is_title, tree)):
            return False
        nested = [isinstance(value, dict) or self._holds_entries(value) for value in tree.values() if value]
        return bool(nested) and all(nested)

    def _pass_over(self, mapping: dict[str, Any], read: list[str]) -> None:
        others = [key for key in mapping.keys() - set(read) if mapping[key]]
        self.passed_over += sorted(others)
        if unread := sorted(key for key in others if self._may_be_cards(mapping[key])):
            self.doubts.append(f"The entries under {listed(list(map(repr, unread)))} were not read.")

    def _may_be_cards(self, tree: Tree) -> bool:
        has_properties = isinstance(tree, dict) and any(
            self._is_title(key) and name_rank(key) is None for key in tree
        )
        return has_properties or self._holds_entries(tree)

    def _named(self, name: str, entry: Tree) -> Entry:
        if not isinstance(entry, dict):
            raise error_at(self.file, None, f"{name!r:.80} is a list, unlike the entries beside it.")
        title = "key" if any(map(self._is_name_title, entry)) else self._name_title
        return {title: name, **entry}

    @property
    def _name_title(self) -> str:
        return next(iter(self.wanted.required), "name")

    def _is_name_title(self, title: str) -> bool:
        if self.wanted.required:
            return self.wanted.known.get(fold(title)) == self._name_title
        return name_rank(title) == 0

    def _is_title(self, key: str) -> bool:
        return is_usual_title(key) or bool(columns_named_by(Line(0, [key], ""), self.wanted))


def _grouped(entries: list[Entry], group: Tree) -> list[Entry]:
    """An entry that has a group already gets the outer one as a further column."""

    def title_for(entry: Entry) -> str:
        title = _GROUP
        while title in entry:
            title = f"outer {title}"
        return title

    return [entry | {title_for(entry): group} for entry in entries] if group else entries


def _flattened(entry: Entry, prefix: str) -> Iterator[tuple[str, str]]:
    """cost: {wood: 2} becomes the column "cost wood"."""
    for key, value in entry.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key} ")
        else:
            yield f"{prefix}{key}".strip(), _as_cell(value)


def _as_cell(tree: Tree) -> str:
    if isinstance(tree, dict):
        return "; ".join(f"{key}: {_as_cell(value)}" for key, value in tree.items())
    return ", ".join(map(_as_cell, tree)) if isinstance(tree, list) else tree


def _as_table(file: UserFile, entries: list[dict[str, str]]) -> Table:
    """Keys that differ only in case or spacing are one column."""
    uses = Counter(key for entry in entries for key in entry)
    if len(uses) > MAX_COLUMNS or len(uses) * len(entries) > MAX_CELLS:
        raise error_at(file, None, f"a table may have {MAX_COLUMNS:,} columns, and {MAX_CELLS:,} cells.")
    spellings: dict[str, str] = {}
    titles = {key: spellings.setdefault(fold(key), key) for key in uses}
    header = list(spellings.values())
    common = [title for title, count in uses.most_common(100) if count > 1]
    # A misspelt key would leave its column blank, which is 0.
    slips = {
        title: key
        for key in [key for key, count in uses.items() if count == 1][:1000]
        for title in common
        if titles[key] != titles[title] and is_slip_of(key, title)
    }
    lines = []
    for number, entry in enumerate(entries, 1):
        cells = {titles[key]: cell for key, cell in entry.items()}
        if len(cells) < len(entry):
            raise error_at(file, number, "two keys differ only in case or spacing. Remove or rename one.")
        for title, slip in slips.items():
            if slip in entry:
                problem = f"is missing, but the entry has {slip!r:.80}. Correct that, or give both."
                cells.setdefault(titles[title], unreadable("…", problem))
        # A count is usually written only where it is not 1.
        row = [cells.get(title, "1" if surely_names_copies(title) else "") for title in header]
        lines.append(Line(number, row, ""))
    return Table(file, Line(0, header, ""), lines)
