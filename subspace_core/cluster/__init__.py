"""Clustering methods, one to a file, and the stages that they share."""
