"""Itemsets that rows hold nearly whole, counted on a lattice."""
