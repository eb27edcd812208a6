"""Draws what was found, and computes no estimate.

`run`, `compare` and `micro` each word their findings as one `document.Report`. `writer` writes any
of those to a folder, in each of `formats`.
"""
