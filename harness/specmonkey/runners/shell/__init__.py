"""Runs suites and users' scripts in a SpiderMonkey shell, a fresh process for each test."""

from specmonkey.runners.shell.engine import Shell, probe_shell
from specmonkey.runners.shell.runner import ShellRunner

__all__ = ["Shell", "ShellRunner", "probe_shell"]
