"""The searches behind the miners, on item codes: they drive kernels and know no labels."""
