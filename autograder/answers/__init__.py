"""Typed text -> exact value -> verdict."""
