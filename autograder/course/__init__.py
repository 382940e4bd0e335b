"""The catalogue of TP, their release and their distribution."""
