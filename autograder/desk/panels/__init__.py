"""One module for each box of the desk. A panel takes the `Bench`, and has a `widget`."""
