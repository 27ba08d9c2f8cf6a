"""Drawing an assignment for a term, and what is stored of it."""
