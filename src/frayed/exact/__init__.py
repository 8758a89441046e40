"""Exact itemsets, and the options that all miners with a threshold share."""
