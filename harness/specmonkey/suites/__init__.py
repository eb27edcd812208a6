"""Workloads: the suites described under `benchmarks/`, and users' own files and commands."""
