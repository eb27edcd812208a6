"""Runs suites and users' scripts in a SpiderMonkey shell, a fresh process for each test."""
