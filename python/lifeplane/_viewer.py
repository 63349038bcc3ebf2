"""Exploring a universe in the browser."""

from __future__ import annotations

import contextlib
import html
import sys
import time
import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from ._universe import Universe

# A page must outlive the notebook cell or the expression that opened it.
_OPEN: set[Viewer] = set()


class Viewer:
    """A page from `Universe.view`. It is served until `close`, or until Python ends."""

    def __init__(self, inner: _native.Viewer, wrap: Callable[[_native.Universe], Universe]) -> None:
        self._inner, self._wrap = inner, wrap
        _OPEN.add(self)

    @property
    def address(self) -> str:
        """Where the page is. It holds a secret, with which anyone on this machine can use it."""
        return self._inner.address

    @property
    def universe(self) -> Universe:
        """A copy of what the page shows now, or showed when it was closed."""
        return self._wrap(self._inner.universe())

    def close(self) -> None:
        """Stops serving the page."""
        self._inner.close()
        _OPEN.discard(self)

    def __enter__(self) -> Viewer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return (
            f"<lifeplane.Viewer at {self.address}>"
            if self in _OPEN
            else "<closed lifeplane.Viewer>"
        )

    def _repr_html_(self) -> str | None:
        if self not in _OPEN:
            return None
        address = html.escape(self.address)
        return (
            f'<iframe src="{address}" title="lifeplane" width="100%" height="600" style="border: 0"'
            ' allow="clipboard-read; clipboard-write"></iframe>'
            f'<a href="{address}" target="_blank" rel="noreferrer">Open it in a tab</a>'
        )


def present(viewer: Viewer, opens: bool | None, waits: bool | None) -> Viewer:
    """Does what suits a notebook, a prompt or a script, where the caller has not said."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if waits is None:
        waits = shell is None and not hasattr(sys, "ps1") and not sys.flags.interactive
    if opens is None:
        opens = not hasattr(shell, "kernel")
    if waits:
        print(f"{viewer.address}\nThe page is at that address until you press Ctrl-C.", flush=True)
    if opens:
        webbrowser.open(viewer.address)
    if waits:
        with viewer, contextlib.suppress(KeyboardInterrupt):
            while viewer in _OPEN:
                time.sleep(0.1)
    return viewer
