"""The Learn page: the lessons and the published experiments."""
