"""Giving columns their roles."""
