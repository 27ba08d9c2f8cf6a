"""The class record: a roster, a manifest and decisions turn results into final marks."""
