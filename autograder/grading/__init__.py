"""Observations to verdicts, and verdicts to nbgrader's gradebook."""
