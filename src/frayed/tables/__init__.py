"""The immutable tables that users hold, and how they are shown."""
