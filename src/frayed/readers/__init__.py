"""Reads files: one module per container or layout."""
