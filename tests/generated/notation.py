"""Shorthand for the grammars' lists."""


def forms(text):
    return [line.strip() for line in text.strip().splitlines()]


def makers(table, names):
    return [f"{table}.{name}" for name in names.split()]
