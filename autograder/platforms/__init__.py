"""One module for each outside system: where work comes from, and where marks go."""
