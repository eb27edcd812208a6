"""Runs scripts under the checker of mispredicted paths, and sums up what it records."""
