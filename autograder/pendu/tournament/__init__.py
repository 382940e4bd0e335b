"""Ranks a class's hangman solvers: copies, then solvers, then contests, then a page."""
