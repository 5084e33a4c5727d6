"""Outlier scores. Each is a distance over its own cut-off, so 1 is the default threshold for all of them."""
