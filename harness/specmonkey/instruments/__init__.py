"""Runs scripts under the parts of the patched shell that watch JIT code, and sums up their logs.

`verify` has the checker of mispredicted paths, `audit` the audit of the heavy options, and `count`
the counter of poisons. All three run through `launcher` and read through `log`.
"""
