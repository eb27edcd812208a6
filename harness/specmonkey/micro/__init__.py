"""Prices one use of each mitigation on this CPU. docs/measure/poisons.md explains the method."""
