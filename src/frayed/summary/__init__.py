"""`summarize`: the few whole patterns, with no thresholds."""
