"""How many of a pattern's items a row holds, under each of three indexes."""
