"""Puts a wrong result into true words. Nothing here can change a mark."""
