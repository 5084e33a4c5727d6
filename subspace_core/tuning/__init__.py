"""Choosing among settings and methods: sweeps, comparisons, and the qualities that they are judged by."""
