"""Measures frayed beside other tools. Each suite prints Markdown tables."""
