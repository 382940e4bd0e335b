"""Le kit de Dicos : vérifications, diagnostics, indices, dessins et activités.

Il n’utilise que la bibliothèque standard (Python 3.8 et suivants). `dicos generer` réunit ces
modules en un seul fichier, `dicos_kit.py`, placé à côté de chaque notebook : deux modules ne
doivent donc pas définir le même nom, et ne s’importent que par `from .module import nom`
ou `from ..dossier.module import nom`.
"""
