"""Scoring keys, as data."""
