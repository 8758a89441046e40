"""Turns data in memory, in each layout, into rows of item codes."""
