"""What every stage shares: a cell, a TP and its folders, the catalogue, errors and doubts."""
