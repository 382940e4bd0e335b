"""One module for each part of the desk. Importing it registers its addresses."""

from autograder.desk.pages import classes, home, lesson, library, marking, tournament, work

__all__ = ["classes", "home", "lesson", "library", "marking", "tournament", "work"]
