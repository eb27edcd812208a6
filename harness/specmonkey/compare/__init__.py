"""Sets runs side by side: hosts, engines, and a machine's boots. See docs/measure/comparing.md."""

from specmonkey.compare.model import Comparison
from specmonkey.compare.session import compare_folders

__all__ = ["Comparison", "compare_folders"]
