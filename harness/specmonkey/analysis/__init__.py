"""Samples in, estimates out. Pure: docs/measure/statistics.md explains the method."""

from specmonkey.analysis.estimates import Estimates
from specmonkey.analysis.fit import minimum_rounds
from specmonkey.analysis.jobs import analyse, can_show_a_cost, is_precise

__all__ = ["Estimates", "analyse", "can_show_a_cost", "is_precise", "minimum_rounds"]
