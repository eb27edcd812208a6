"""Runs workloads in Firefox: one browser, profile and loopback server for each arm."""

from specmonkey.runners.firefox.runner import FirefoxRunner

__all__ = ["FirefoxRunner"]
