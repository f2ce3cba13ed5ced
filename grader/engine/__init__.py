"""Grades submissions: one at a time as plain data, and a whole class in parallel."""
