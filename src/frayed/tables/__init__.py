"""What every result shares: it is an Arrow table that can be shown and written."""
