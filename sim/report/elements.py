"""A piece of a page as plain data. A browser builds it node by node, so a text in it is only ever text."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any, NamedTuple

from sim.model.picture import Circle, Polygon, Shape


class Element(NamedTuple):
    tag: str
    attributes: tuple[tuple[str, str], ...]
    children: tuple[Any, ...]


def element(tag: str, classes: str = "", *children: "Element | str | None", **attributes: str) -> Element:
    """An underscore in an attribute's name stands for a hyphen. What is empty is left out."""
    named = {name.replace("_", "-"): value for name, value in attributes.items()} | {"class": classes}
    return Element(tag, tuple(own for own in named.items() if own[1]), tuple(filter(None, children)))


class Packer:
    """Numbers elements, so that one which stays from step to step is stored once."""

    def __init__(self) -> None:
        # Each is a tag, its attributes, and its children as texts or numbers.
        self.packed: list[Any] = []
        self._numbers: dict[Any, int] = {}

    def number_of(self, own: Element) -> int:
        children = tuple(child if isinstance(child, str) else self.number_of(child) for child in own.children)
        if (key := (own.tag, own.attributes, children)) not in self._numbers:
            self._numbers[key] = len(self.packed)
            self.packed.append([own.tag, dict(own.attributes), children])
        return self._numbers[key]


def drawing(shapes: Iterable[Shape], classes: str, *picks: Element, **attributes: str) -> Element:
    """A screen reader looks into it only if it holds something to click."""
    return element(
        "svg", classes, *map(of_shape, shapes), *picks, role="group" if picks else "img", **attributes
    )


def clickable(outline: Polygon | Circle, pick: str) -> Element:
    """It lies unseen over a part of a drawing."""
    tag, attributes, _ = of_shape(outline)
    marks = {"class": "pick", "data-pick": pick, "data-centre": " ".join(map(short, centre_of(outline)))}
    return Element(tag, (*attributes, *marks.items()), ())


def centre_of(shape: Shape) -> tuple[float, float]:
    if not isinstance(shape, Polygon):
        return shape.x, shape.y
    xs, ys = zip(*shape.points, strict=True)
    return fmean(xs), fmean(ys)


def of_shape(shape: Shape) -> Element:
    if isinstance(shape, Polygon | Circle):
        paint = {"fill": shape.fill, "stroke": shape.stroke, "stroke_width": short(shape.width)}
        if isinstance(shape, Circle):
            return element("circle", cx=short(shape.x), cy=short(shape.y), r=short(shape.radius), **paint)
        return element("polygon", points=" ".join(f"{short(x)},{short(y)}" for x, y in shape.points), **paint)
    place = {"x": short(shape.x), "y": short(shape.y), "text_anchor": shape.anchor}
    return element("text", "", str(shape.text), font_size=short(shape.size), fill=shape.fill, **place)


def short(number: float) -> str:
    return f"{number:.5g}"
