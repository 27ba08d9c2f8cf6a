"""What authors write an assignment with: checks, mistakes and questions."""
