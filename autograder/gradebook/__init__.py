"""A whole class: who is in it, their marks, and the decisions of their TAs."""
