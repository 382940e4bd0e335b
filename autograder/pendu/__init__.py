"""The hangman contest: its referee, its word lists and the builder of compact solvers."""
