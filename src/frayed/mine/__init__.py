"""The public miners: they check options, run a search and label what it finds."""
