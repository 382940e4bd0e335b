"""Cherche la cause d’un échec. Le kit d’un contrôle ne contient pas ce dossier."""
