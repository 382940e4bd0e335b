"""Runs a pupil's code away from the teacher's machine, and reports what it observed."""
