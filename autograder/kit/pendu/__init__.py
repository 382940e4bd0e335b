"""Le jeu du pendu et ses solveurs."""
