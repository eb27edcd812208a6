"""Facts about this machine, and its kernel's speculation controls."""

from specmonkey.host.facts import Host, describe_host

__all__ = ["Host", "describe_host"]
