"""Dicos: the tool that releases and marks the course."""
