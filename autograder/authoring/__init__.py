"""A teacher's own TP: created, compiled, and tried before any pupil meets it."""
