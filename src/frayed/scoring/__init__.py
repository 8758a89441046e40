"""How good patterns are: against the data, or against known ones."""
