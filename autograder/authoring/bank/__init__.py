"""Families of short exercises, for practice and for tests."""
