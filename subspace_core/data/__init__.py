"""Datasets: the container, file readers, generators and preparation."""
