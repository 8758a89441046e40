"""The only Numba code: arrays in, arrays out. Callers allocate; kernels never do."""
