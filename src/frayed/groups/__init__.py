"""The patterns that set groups of rows apart."""
