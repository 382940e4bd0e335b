"""The code that runs inside the interpreter lent to a pupil. Standard library only."""
