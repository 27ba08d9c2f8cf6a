"""Other systems that we work inside: nbgrader, GitHub, and a private copy of the course."""
