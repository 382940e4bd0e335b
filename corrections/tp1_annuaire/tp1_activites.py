"""Les activités du TP 1 : l’annuaire en direct, la table des contacts et le chronomètre."""

from __future__ import annotations

import csv
import difflib
import time
from typing import Any, Callable, Container, Sequence

from dicos_kit import (
    ActiviteImpossible,
    Appel,
    Atelier,
    Vue,
    abreger,
    afficher,
    afficher_activite,
    charger_widgets,
    dessiner_barres,
    dessiner_courbes,
    dessiner_dictionnaire,
    ecrire_nombre,
    empiler,
    lire_fichier,
    message,
    vue_ou_excuse,
)
from tp1_exercices import tp

FICHIER_DES_CONTACTS = "contacts.csv"
TAILLE_MAXIMALE = 200_000
MESURES_AU_PLUS = 8


def annuaire_en_direct(
    annuaire: Any, nom: Any = "", numero: Any = "", ajouter: bool = False, inverse: bool = False
) -> None:
    """Fait tourner vos fonctions sur une copie de `annuaire`."""
    if not isinstance(annuaire, dict):
        afficher(message("Le premier argument doit être un dictionnaire, par exemple `annuaire`."))
        return
    ecran = _AnnuaireEnDirect(Atelier(tp), annuaire)
    debut = ecran.vue(str(nom), str(numero), ajouter, inverse)
    widgets = charger_widgets()
    if widgets is None:
        mode_d_emploi = (
            "Pour faire un autre essai, changez les arguments et exécutez de nouveau la cellule : "
            '`nom="Zoé"`, `numero="06 39 98 00 09"`, `ajouter=True`, `inverse=True`.'
        )
        afficher(empiler(debut, message(mode_d_emploi, "#7b8794")))
        return
    champ_nom = widgets.Text(str(nom), description="Nom", placeholder="Bilal")
    champ_numero = widgets.Text(str(numero), description="Numéro", placeholder="06 39 98 24 68")
    bouton = widgets.Button(description="Ajouter le contact", button_style="primary")
    case = widgets.Checkbox(bool(inverse), description="Annuaire inversé", indent=False)
    sortie = widgets.HTML(debut.html)

    def actualiser(ajout: bool) -> None:
        sortie.value = ecran.vue(champ_nom.value, champ_numero.value, ajout, case.value).html

    for commande in (champ_nom, champ_numero, case):
        commande.observe(lambda _: actualiser(False), "value")
    bouton.on_click(lambda _: actualiser(True))
    lignes = [widgets.HBox([champ_nom, bouton]), widgets.HBox([champ_numero, case]), sortie]
    afficher_activite(widgets.VBox(lignes), "L’annuaire en direct")


class _AnnuaireEnDirect:
    """Tout ce qui s’affiche vient des fonctions de l’élève, même quand elles se trompent."""

    def __init__(self, atelier: Atelier, annuaire: dict[Any, Any]) -> None:
        self._atelier = atelier
        self._annuaire = dict(annuaire)
        self._en_avant: list[Any] = []

    def vue(self, nom: str, numero: str, ajouter: bool, inverse: bool) -> Vue:
        nom, numero = nom.strip(), _espacer(numero)
        self._en_avant = [nom, numero]
        etapes: list[tuple[object, Callable[[], Vue]]] = [
            (ajouter, lambda: self._ajouter(nom, numero)),
            (nom, lambda: self._interroger("numero_de", nom, self._cle_voisine(nom))),
            (nom and self._est_juste("suggestions"), lambda: self._interroger("suggestions", nom)),
            (numero, lambda: self._interroger("proprietaire", numero)),
            (not nom and not numero, lambda: message("Donnez un nom, un numéro, ou les deux.")),
            (True, lambda: self._dessiner(inverse)),
        ]
        return empiler(*(vue_ou_excuse(etape) for utile, etape in etapes if utile))

    def _est_juste(self, fonction: str) -> bool:
        return bool(tp.exercices[fonction].juger(self._atelier.observateur).etat == "juste")

    def _appeler(self, fonction: str, *arguments: str) -> Any:
        if tp.exercices[fonction].juger(self._atelier.observateur).diagnostic == "trous-restants":
            raise ActiviteImpossible(
                f"Cette activité se sert de votre fonction `{fonction}` : complétez-la, exécutez "
                "sa cellule, puis revenez ici."
            )
        return self._atelier.appeler(fonction, self._annuaire, *arguments)

    def _commenter(self, fonction: str, phrase: str) -> Vue:
        if self._est_juste(fonction):
            return message(phrase)
        return message(f"{phrase} Attention, `{fonction}` n’est pas encore juste.", "#c98a00")

    def _interroger(self, fonction: str, argument: str, remarque: str = "") -> Vue:
        reponse = self._appeler(fonction, argument)
        self._en_avant.append(reponse)
        resultat = abreger(repr(reponse))
        appel = f"{fonction}(annuaire, {argument!r})"
        return self._commenter(fonction, f"`{appel}` renvoie `{resultat}`.{remarque}")

    def _cle_voisine(self, nom: str) -> str:
        cles = {str(cle).lower(): cle for cle in self._annuaire}
        voisines = difflib.get_close_matches(nom.lower(), cles, 1, 0.8)
        if nom in self._annuaire or not voisines:
            return ""
        return f" La clé `{cles[voisines[0]]!r}` existe, mais il faut l’écrire exactement."

    def _ajouter(self, nom: str, numero: str) -> Vue:
        if not nom or not numero:
            raise ActiviteImpossible("Pour ajouter un contact, il faut un nom et un numéro.")
        # Le premier appel signale un éventuel obstacle ; le second montre l’annuaire modifié.
        self._appeler("ajouter_contact", nom, numero)
        appel = Appel((self._annuaire, nom, numero))
        apres = self._atelier.observateur.appeler("ajouter_contact", [appel])[0].arguments_apres
        effet = "n’a rien changé"
        if apres and isinstance(apres[0], dict):
            self._annuaire, effet = apres[0], "a modifié l’annuaire"
        phrase = f"`ajouter_contact(annuaire, {nom!r}, {numero!r})` {effet}."
        return self._commenter("ajouter_contact", phrase)

    def _dessiner(self, inverse: bool) -> Vue:
        if not inverse:
            return dessiner_dictionnaire(self._annuaire, "annuaire", self._en_avant)
        resultat = self._appeler("inverser")
        if not isinstance(resultat, dict):
            raise ActiviteImpossible("Votre fonction `inverser` ne renvoie pas un dictionnaire.")
        return dessiner_dictionnaire(resultat, "inverser(annuaire)", self._en_avant)


def _espacer(numero: str) -> str:
    """`0639981234` ou `06.39.98.12.34` devient `06 39 98 12 34`."""
    chiffres = "".join(numero.replace(".", " ").replace("-", " ").split())
    if not chiffres.isdigit():
        return numero.strip()
    return " ".join(chiffres[rang : rang + 2] for rang in range(0, len(chiffres), 2))


def essayer_sur_la_table(fonction: Any) -> None:
    """Applique l’une de vos fonctions à toutes les fiches de contacts.csv."""
    atelier = Atelier(tp)
    nom = str(getattr(fonction, "__name__", fonction))
    afficher(vue_ou_excuse(lambda: _vue_de_la_table(atelier, nom)))


def _vue_de_la_table(atelier: Atelier, nom: str) -> Vue:
    possibles = ["construire_annuaire", "compter_par_ville", "regrouper_par_ville", "ville_en_tete"]
    if nom not in possibles:
        raise ActiviteImpossible(f"Choisissez parmi `{'`, `'.join(possibles)}`.")
    if nom == "ville_en_tete":
        atelier.exiger("compter_par_ville", nom)
        compte = atelier.appeler("compter_par_ville", _lire_la_table())
        ville = atelier.appeler(nom, compte)
        return dessiner_barres(compte, f"Ville en tête : {ville}", [ville])
    atelier.exiger(nom)
    dessiner = dessiner_barres if nom == "compter_par_ville" else dessiner_dictionnaire
    return dessiner(atelier.appeler(nom, _lire_la_table()), f"{nom}(table)")


def _lire_la_table() -> list[dict[str, str]]:
    abime = ActiviteImpossible(
        f"Le fichier {FICHIER_DES_CONTACTS} a été modifié, peut-être par un tableur : reprenez "
        "celui qui est fourni avec le TP (en UTF-8, avec la première ligne `nom,numero,ville`)."
    )
    try:
        lecteur = csv.DictReader(lire_fichier(FICHIER_DES_CONTACTS).splitlines())
    except UnicodeDecodeError:
        raise abime from None
    if lecteur.fieldnames != ["nom", "numero", "ville"]:
        raise abime
    return list(lecteur)


def comparer_les_durees(tailles: Any) -> None:
    """Chronomètre la recherche d’un nom absent, dans une liste et dans un dictionnaire."""
    if not (
        isinstance(tailles, (list, tuple, range))
        and 1 <= len(tailles) <= MESURES_AU_PLUS
        and all(isinstance(taille, int) and 1 <= taille <= TAILLE_MAXIMALE for taille in tailles)
    ):
        consigne = (
            f"Donnez une liste de 1 à {MESURES_AU_PLUS} entiers, compris entre 1 et "
            f"{ecrire_nombre(TAILLE_MAXIMALE)}, par exemple `[1000, 2000, 4000]`."
        )
        afficher(message(consigne, "#c98a00"))
        return
    tailles = sorted(tailles)
    noms = [f"Contact {rang:06}" for rang in range(tailles[-1])]
    listes = [noms[:taille] for taille in tailles]
    series = {
        "liste": list(zip(tailles, _chronometrer(listes))),
        "dictionnaire": list(zip(tailles, _chronometrer([dict.fromkeys(n) for n in listes]))),
    }
    courbes = dessiner_courbes(
        series, "Chercher un nom absent", "nombre de contacts", "durée, en microsecondes (µs)"
    )
    afficher(empiler(courbes, _tableau_des_durees(series)))


def _chronometrer(annuaires: Sequence[Container[str]]) -> list[float]:
    """La durée d’une recherche dans chaque annuaire, en microsecondes.

    Un ordinateur occupé fausse les mesures : on en fait beaucoup, courtes et à tour de rôle,
    pour ne garder que les meilleures.
    """
    duree_minimale = min(0.05, max(0.0003, 20 * min(_pas_de_l_horloge() for _ in range(3))))
    repetitions = [1] * len(annuaires)
    records = [float("inf")] * len(annuaires)
    tours, fin = 0, time.perf_counter() + 0.4
    while tours < 3 or time.perf_counter() < fin:
        for rang, contacts in enumerate(annuaires):
            while (duree := _duree_d_une_serie(contacts, repetitions[rang])) < duree_minimale:
                repetitions[rang] *= 2
            records[rang] = min(records[rang], duree / repetitions[rang] * 1e6)
        tours += 1
    return records


def _pas_de_l_horloge() -> float:
    """Dans un navigateur, l’horloge n’avance que par à-coups."""
    debut = time.perf_counter()
    while (maintenant := time.perf_counter()) == debut:
        pass
    return maintenant - debut


def _duree_d_une_serie(contacts: Container[str], repetitions: int) -> float:
    debut = time.perf_counter()
    for _ in range(repetitions):
        _present = "Zoé" in contacts
    return time.perf_counter() - debut


def _tableau_des_durees(series: dict[str, list[tuple[float, float]]]) -> Vue:
    lignes = [["contacts", *(ecrire_nombre(taille) for taille, _ in series["liste"])]]
    for nom, points in series.items():
        lignes.append([f"{nom} (µs)", *(ecrire_nombre(duree) for _, duree in points)])
    balises = "".join(
        f"<tr><th>{titre}</th><td>{'</td><td>'.join(cases)}</td></tr>" for titre, *cases in lignes
    )
    return Vue(f"<table>{balises}</table>", "\n".join(" | ".join(ligne) for ligne in lignes))
