"""Counts the poisons that a script executes, by kind and by line of its source."""
