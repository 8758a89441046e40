"""The immutable types that users hold: arrays of item codes, with their labels."""
