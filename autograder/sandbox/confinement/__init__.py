"""Keeps workers away from files, the network and other processes. Linux only."""
