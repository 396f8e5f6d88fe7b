"""Ranking features."""
