"""Association rules and recommendations."""
