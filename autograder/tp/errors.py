"""The one error that users are meant to see."""

import errno

from autograder.tp.doubts import Remedy

_SYSTEM_CAUSES = {
    errno.ENOSPC: "le disque est plein. Libérez de la place",
    errno.EFBIG: "le disque refuse un fichier de cette taille",
    errno.EACCES: "l’accès est refusé. Si le fichier est ouvert dans un autre logiciel, fermez-le",
    errno.EROFS: "le disque est en lecture seule",
    errno.ENOENT: "ce fichier ou ce dossier est introuvable",
    errno.EEXIST: "un fichier porte déjà ce nom",
    errno.EISDIR: "c’est un dossier, alors qu’un fichier est attendu",
    errno.ENOTDIR: "c’est un fichier, alors qu’un dossier est attendu",
    errno.ENAMETOOLONG: "ce chemin est trop long",
}


class UserError(Exception):
    """A wrong call or an unusable input. Its class is its kind, and holds its facts.

    Its message is French, and names no command or option: `remedy` says what the teacher can do.
    """

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy

    @classmethod
    def from_system(cls, error: OSError) -> "UserError":
        cause = _SYSTEM_CAUSES.get(error.errno or 0, f"le système répond « {error} »")
        subject = f"Impossible d’utiliser « {error.filename} »" if error.filename else "Échec"
        return cls(f"{subject} : {cause}.")


class Unconfirmed(UserError):
    """Its message is a question. If the teacher says yes, the request is made again, confirmed."""

    def __init__(self, question: str) -> None:
        super().__init__(question, Remedy("confirm", "continuer"))
