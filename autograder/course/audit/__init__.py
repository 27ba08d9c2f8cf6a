"""Proves the content of the course: right work earns every point, and wrong work is caught."""
