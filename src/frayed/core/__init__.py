"""What every feature stands on: rows, labels, threads, limits and the compiler."""
