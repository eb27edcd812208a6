"""Builds and keeps the shell, the library, the browser and our small C programs."""
