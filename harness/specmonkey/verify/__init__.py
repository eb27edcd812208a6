"""Runs scripts under the shell's checker of mispredicted paths, and sums up what it records.

Reports import `matrix` and must not reach a build or a runner, so this file imports nothing.
"""
