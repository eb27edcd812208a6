"""Gives a process its own view of the user's files: it reads them, and its writes stay its own."""

from specmonkey.runners.view.view import View, own_view

__all__ = ["View", "own_view"]
