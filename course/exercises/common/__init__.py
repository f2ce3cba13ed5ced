"""Declarations that several assignments share."""
