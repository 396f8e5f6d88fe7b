"""The whole study."""
