"""Finds an author's faults before anything is drawn. Each names its place and its mend."""
