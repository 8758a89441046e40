"""The search behind `summarize`."""
