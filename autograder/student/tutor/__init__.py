"""The tutor: what it can ask, what it asks next, what it says, and how it sums up."""
