"""The `specmonkey` command. Its modules parse and print, nothing more."""
