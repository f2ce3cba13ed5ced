"""Runs student code in confined processes that never hold an answer."""
