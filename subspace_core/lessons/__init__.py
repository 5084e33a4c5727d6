"""Lessons: a text file names data, a method and a scene, which draws the result. Nothing else imports this package."""

from subspace_core.lessons.lesson import Answer, Case, Lesson
from subspace_core.lessons.reading import lesson_files, read_lesson

__all__ = ["Answer", "Case", "Lesson", "lesson_files", "read_lesson"]
