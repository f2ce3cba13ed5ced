"""Finds a student's cells in whatever was handed in."""
