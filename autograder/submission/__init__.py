"""What students and TAs hand in, read as they left it."""
