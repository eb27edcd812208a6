"""Turns a user's script or npm project into what the shell runs, and maps its places back."""
