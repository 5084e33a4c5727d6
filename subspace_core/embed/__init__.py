"""Embedding methods, one to a file."""
