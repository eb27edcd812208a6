"""`python -m specmonkey`."""

from specmonkey.cli import main

main()
