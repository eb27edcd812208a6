"""Which programs to run."""

import argparse
import os
import re


def seed_range(text):
    match = re.fullmatch(r"(?:(\d+):)?(\d+)", text.strip())
    if not match or int(match[1] or 0) >= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a count nor seeds as FIRST:END")
    return range(int(match[1] or 0), int(match[2]))


def asked_seeds(default_count):
    try:
        return seed_range(os.environ.get("SPECMONKEY_TEST_PROGRAMS") or str(default_count))
    except argparse.ArgumentTypeError as error:
        raise ValueError(f"SPECMONKEY_TEST_PROGRAMS: {error}") from None
