"""Gets Firefox's source, patches it and builds from it. Progress goes to standard error."""

from specmonkey.build.browser import browser_to_measure, ensure_browser, find_browser, kept_browsers
from specmonkey.build.library import ensure_library
from specmonkey.build.native import ensure_program
from specmonkey.build.packages import ensure_stock_firefox
from specmonkey.build.products import Product
from specmonkey.build.shell import (
    ensure_shell,
    kept_shells,
    prepare_for_shell,
    warn_if_shell_is_behind,
)
from specmonkey.build.shelves import keep_while
from specmonkey.build.unpack import SourceTree, ensure_source

__all__ = [
    "Product",
    "SourceTree",
    "browser_to_measure",
    "ensure_browser",
    "ensure_library",
    "ensure_program",
    "ensure_shell",
    "ensure_source",
    "ensure_stock_firefox",
    "find_browser",
    "keep_while",
    "kept_browsers",
    "kept_shells",
    "prepare_for_shell",
    "warn_if_shell_is_behind",
]
