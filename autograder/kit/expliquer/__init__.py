"""Des observations à une cause, et la façon de la dire."""
