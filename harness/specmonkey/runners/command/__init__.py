"""Runs any program, under the speculation controls that the kernel offers for one process."""

from specmonkey.runners.command.runner import CommandRunner, Routine

__all__ = ["CommandRunner", "Routine"]
