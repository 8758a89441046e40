"""Which rows match which patterns, and what those matches are worth."""
