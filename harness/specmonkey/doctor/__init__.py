"""Examines the host for what would spoil a measurement or stop a build."""

from specmonkey.doctor.checks import Finding, examine

__all__ = ["Finding", "examine"]
