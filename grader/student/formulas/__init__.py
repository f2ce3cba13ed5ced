"""Typed formulas: read by a closed grammar, never run as code."""
