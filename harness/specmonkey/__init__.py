"""Spectre hardening for SpiderMonkey, and a harness that prices each mitigation."""
