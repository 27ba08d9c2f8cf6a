"""What students run: the check, the tests, the tutor, the figures, and their push."""
