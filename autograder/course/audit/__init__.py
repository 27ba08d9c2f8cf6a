"""Proves the content of the course: right work scores 100, and wrong work is caught."""
