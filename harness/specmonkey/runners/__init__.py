"""Runners start one arm, read its state back, and run a slice of work when told."""
