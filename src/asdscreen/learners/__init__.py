"""The catalogue of learners."""
