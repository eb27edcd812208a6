"""Which release of Firefox a tree holds, and moving it to a newer one."""
