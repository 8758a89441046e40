"""The items that baskets most likely lack."""
