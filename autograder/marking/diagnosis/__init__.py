"""Finds out why a function fails a check. Whatever is said here has been shown by running it."""
