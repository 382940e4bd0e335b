"""Exécuter le code de l’élève et noter ce qu’il fait. Le bac à sable ne contient que cela."""
