"""Gets Firefox's source, patches it and builds the shell. Progress goes to standard error."""

from specmonkey.build.packages import ensure_stock_firefox
from specmonkey.build.shell import BuiltShell, ensure_shell
from specmonkey.build.unpack import SourceTree, ensure_source

__all__ = ["BuiltShell", "SourceTree", "ensure_shell", "ensure_source", "ensure_stock_firefox"]
