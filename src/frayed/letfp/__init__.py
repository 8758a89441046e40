"""LET-FP, as published."""
