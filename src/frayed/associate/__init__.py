"""Puts patterns to work: association rules and recommendations."""
