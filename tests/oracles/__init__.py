"""Slow, plain statements of what each result should be. Nothing here imports frayed."""
