"""Sets patterns against data, or against other patterns."""
