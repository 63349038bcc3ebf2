"""Pictures, and showing things in a notebook."""

import base64
import html
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from . import _native
from ._errors import InputError
from ._values import Path, Rect, Window, count, rect

Frame: TypeAlias = Literal["all", "core"]
Theme: TypeAlias = Literal["dark", "light"]


class View(NamedTuple):
    """What a picture shows, and how."""

    size: int
    window: Rect | None
    is_core: bool
    is_light: bool
    caption: bool
    edge: bool


def view(
    size: int, window: Window | None, frame: Frame, theme: Theme, caption: bool, edge: bool
) -> View:
    if isinstance(size, str | os.PathLike):
        raise TypeError("a picture is returned, and not saved: write it to the file yourself")
    if frame not in ("all", "core"):
        raise InputError(f"there is no frame {frame!r}: use all or core")
    if theme not in ("dark", "light"):
        raise InputError(f"there is no theme {theme!r}: use dark or light")
    if window is not None and frame != "all":
        raise InputError("give either a window or a frame")
    size, shown = count("size", size, bits=32), None if window is None else rect(*window)
    return View(size, shown, frame == "core", theme == "light", bool(caption), bool(edge))


@dataclass(frozen=True)
class Animation:
    """A GIF, which plays in a notebook."""

    gif: bytes = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes it to a file, which is replaced atomically, or through a pipe or a device."""
        _native.save_file(path, self.gif)

    def _repr_html_(self) -> str:
        return f'<img src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """An HTML table, in which all text stays text."""

    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (f"{it:,}" if type(it) is int else "" if it is None else str(it) for it in cells)
        return "<tr>" + "".join(f"<{tag}>{html.escape(it)}</{tag}>" for it in texts) + "</tr>"

    lines = (line("th", head) if head else "") + "".join(line("td", row) for row in rows)
    return f"<table><caption>{html.escape(caption)}</caption>{lines}</table>"
