"""LET-FP, as published, and the patterns that fit best by its MinPC."""
