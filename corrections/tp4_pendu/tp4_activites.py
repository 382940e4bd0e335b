"""Les activités du TP 4 : le jeu, le robot et la course, animés par les fonctions de l’élève."""

from __future__ import annotations

import random
import unicodedata
from collections import Counter
from typing import Any, Mapping

from dicos_kit import (
    ActiviteImpossible,
    Atelier,
    Partie,
    Vue,
    accorder,
    afficher,
    afficher_activite,
    charger_widgets,
    dessiner_barres,
    dessiner_courbes,
    dessiner_potence,
    ecrire_nombre,
    empiler,
    lire_fichier,
    message,
    vue_ou_excuse,
)
from tp4_exercices import ALPHABET, ETATS_DE_PARTIE, tp

AMBRE = "#c98a00"
LONGUEUR_MAXIMALE = 30
# Les 4096 mots d’un coup, c’est bien plus de travail qu’un exemple de l’énoncé.
PATIENCE = 5


def charger_mots() -> list[str]:
    """Renvoie la liste des 4096 mots du jeu."""
    return lire_fichier("mots_fr.txt").split()


def _lire_lettres(saisie: object) -> str:
    """Les lettres d’une saisie, en minuscules et sans accent, comme celles des mots du jeu."""
    if not isinstance(saisie, str):
        raise ActiviteImpossible('Écrivez les lettres entre guillemets, par exemple `"e"`.')
    texte = unicodedata.normalize("NFD", saisie.lower().replace("œ", "oe").replace("æ", "ae"))
    lettres = "".join(signe for signe in texte if signe in ALPHABET)
    intrus = any(signe.isalnum() and signe not in ALPHABET for signe in texte)
    if intrus or (saisie.strip() and not lettres):
        raise ActiviteImpossible("Le pendu se joue avec des lettres, de a à z.")
    return lettres


def _lire_mot(saisie: object) -> str:
    mot = _lire_lettres(saisie)
    if not 0 < len(mot) <= LONGUEUR_MAXIMALE:
        raise ActiviteImpossible(f"Choisissez un mot de 1 à {LONGUEUR_MAXIMALE} lettres.")
    return mot


def _lire_ordre(saisie: object) -> str:
    """Un ordre complet : chaque lettre une fois, et celles qui manquent à la fin."""
    return "".join(dict.fromkeys(_lire_lettres(saisie) + ALPHABET))


def _demander_texte(atelier: Atelier, nom: str, *arguments: object) -> str:
    resultat = atelier.appeler(nom, *arguments)
    if not isinstance(resultat, str) or len(resultat) > 100:
        raise ActiviteImpossible(
            f"Votre fonction `{nom}` ne renvoie pas la chaîne de caractères attendue : "
            "réussissez sa vérification, puis revenez ici."
        )
    return resultat


def _dessiner_partie(atelier: Atelier, mot: str, lettres: str) -> Vue:
    motif = _demander_texte(atelier, "masquer", mot, lettres)
    ratees = _demander_texte(atelier, "lettres_ratees", mot, lettres)
    return dessiner_potence(len(ratees), motif, ratees)


class _Jeu:
    """Retient le mot et les propositions ; tout le reste est demandé aux fonctions de l’élève."""

    def __init__(self, atelier: Atelier, tricheur: bool) -> None:
        self.atelier = atelier
        self.tricheur = tricheur
        self.possibles: list[str] = []
        self.lettres = ""
        self.ouvert = False
        self.clavier: _Clavier | None = None

    def commencer(self, secret: object = "") -> Vue:
        self.ouvert, self.possibles, self.lettres = False, [], ""
        if self.tricheur:
            self.atelier.exiger("masquer", "tricher")
        mots = charger_mots()
        mot = random.choice(mots) if secret == "" else _lire_mot(secret)
        autres = [autre for autre in mots if len(autre) == len(mot) and autre != mot]
        possibles = [mot, *autres] if self.tricheur else [mot]
        phrase = f"Nouvelle partie : {accorder(len(mot), 'lettre')} à deviner."
        return empiler(self._passer_a(possibles, "", phrase), *self._reserves())

    def proposer(self, saisie: object) -> Vue:
        lettres = _lire_lettres(saisie)
        if not lettres:
            return message('Écrivez une lettre entre les guillemets, par exemple `proposer("e")`.')
        if not self.possibles:
            self.commencer()
        if not self.ouvert:
            return message("Cette partie est finie. Pour en commencer une, exécutez `jouer()`.")
        for lettre in lettres:
            vue = self._jouer(lettre)
            if not self.ouvert:
                break
        return empiler(vue, *self._reserves())

    def _jouer(self, lettre: str) -> Vue:
        if lettre in self.lettres:
            deja = f"Vous avez déjà proposé « {lettre} » : ce coup ne compte pas."
            return self._passer_a(self.possibles, self.lettres, deja)
        lettres, possibles = self.lettres + lettre, self.possibles
        if self.tricheur:
            possibles = self.atelier.appeler("tricher", possibles, lettres, patience=PATIENCE)
            if not isinstance(possibles, list) or not possibles:
                raise ActiviteImpossible("Votre fonction `tricher` doit renvoyer des mots.")
        reponse = "Oui, le mot contient" if lettre in possibles[0] else "Non, il n’y a pas de"
        return self._passer_a(possibles, lettres, f"{reponse} « {lettre} ».")

    def _passer_a(self, possibles: list[str], lettres: str, phrase: str) -> Vue:
        """Le coup n’est retenu que si les fonctions de l’élève ont toutes répondu."""
        mot = possibles[0]
        potence = _dessiner_partie(self.atelier, mot, lettres)
        etat = _demander_texte(self.atelier, "etat_partie", mot, lettres)
        if etat not in ETATS_DE_PARTIE:
            raise ActiviteImpossible(
                'Votre fonction `etat_partie` doit renvoyer `"victoire"`, `"pendu"` ou '
                '`"en cours"`.'
            )
        self.possibles, self.lettres, self.ouvert = possibles, lettres, etat == "en cours"
        if not self.ouvert:
            phrase = f"{'Victoire' if etat == 'victoire' else 'Pendu'} ! Le mot était « {mot} »."
        elif self.tricheur:
            phrase += f" Le tricheur dispose encore de {accorder(len(possibles), 'mot')}."
        return empiler(potence, message(phrase))

    def _reserves(self) -> list[Vue]:
        """Une fonction fausse n’empêche pas de jouer : on voit ainsi ce que fait son erreur."""
        for nom in ("masquer", "lettres_ratees", "etat_partie"):
            if tp.exercices[nom].juger(self.atelier.observateur).etat != "juste":
                phrase = f"Votre fonction `{nom}` n’est pas encore juste : le jeu peut se tromper."
                return [message(phrase, AMBRE)]
        return []


class _Clavier:
    """Le jeu avec ipywidgets : un écran, une touche par lettre, et de quoi recommencer."""

    def __init__(self, jeu: _Jeu, widgets: Any) -> None:
        self._jeu = jeu
        self._ecran = widgets.HTML()
        self._touches = [
            widgets.Button(description=lettre, layout={"width": "36px", "padding": "0"})
            for lettre in ALPHABET
        ]
        for touche in self._touches:
            touche.on_click(self._appuyer)
        self._secret = widgets.Password(placeholder="À deux : mot secret (facultatif)")
        rejouer = widgets.Button(description="Nouvelle partie", button_style="primary")
        rejouer.on_click(self._recommencer)
        rangees = widgets.HBox(self._touches, layout={"flex_flow": "wrap", "max_width": "524px"})
        commandes = widgets.HBox([rejouer] if jeu.tricheur else [rejouer, self._secret])
        self.widget = widgets.VBox([self._ecran, rangees, commandes])

    def montrer(self, vue: Vue) -> None:
        self._ecran.value = vue.html
        for touche in self._touches:
            touche.disabled = not self._jeu.ouvert or touche.description in self._jeu.lettres

    def _appuyer(self, touche: Any) -> None:
        self.montrer(vue_ou_excuse(lambda: self._jeu.proposer(touche.description)))

    def _recommencer(self, _: object) -> None:
        secret, self._secret.value = self._secret.value, ""
        self.montrer(vue_ou_excuse(lambda: self._jeu.commencer(secret)))


_dernier_jeu: _Jeu | None = None


def jouer(mot: str = "", tricheur: bool = False) -> None:
    """Commence une partie, sur un mot tiré au hasard si vous n’en donnez pas."""
    global _dernier_jeu
    jeu = _Jeu(Atelier(tp), tricheur)
    vue = vue_ou_excuse(lambda: jeu.commencer(mot))
    # Un défi laissé de côté ne doit pas détourner `proposer` du jeu ordinaire.
    if jeu.ouvert or not tricheur:
        _dernier_jeu = jeu
    widgets = charger_widgets()
    if widgets is not None:
        jeu.clavier = _Clavier(jeu, widgets)
        jeu.clavier.montrer(vue)
        afficher_activite(jeu.clavier.widget, "Le pendu")
    elif jeu.ouvert:
        afficher(empiler(vue, message('Pour jouer, exécutez `proposer("e")` ci-dessous.')))
    else:
        afficher(vue)


def proposer(lettre: str = "") -> None:
    """Joue une lettre, ou plusieurs à la suite, dans la dernière partie commencée."""
    global _dernier_jeu
    jeu = _dernier_jeu = _dernier_jeu or _Jeu(Atelier(tp), tricheur=False)
    avant = jeu.lettres
    vue = vue_ou_excuse(lambda: jeu.proposer(lettre))
    if jeu.clavier is not None and jeu.lettres != avant:
        jeu.clavier.montrer(vue)
    afficher(vue)


def regarder(mot: str, ordre: str = ALPHABET) -> None:
    """Montre la partie que joue votre robot sur ce mot, avec cet ordre."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        secret = _lire_mot(mot)
        atelier.exiger("masquer", "lettres_ratees", "etat_partie", "jouer_ordre")
        lettres = _demander_texte(atelier, "jouer_ordre", secret, _lire_ordre(ordre))
        recit = message(f"Pour « {secret} », le robot a proposé : {', '.join(lettres)}.")
        return empiler(_dessiner_partie(atelier, secret, lettres), recit)

    afficher(vue_ou_excuse(dessiner))


def _appliquer_aux_mots(atelier: Atelier, nom: str, mots: list[str]) -> Any:
    """Le résultat, sur ces mots, d’une fonction de l’élève qui a réussi sa vérification."""
    atelier.exiger(nom)
    return atelier.appeler(nom, mots, patience=PATIENCE)


def voir_lettres() -> None:
    """Dessine ce que votre fonction `compter_lettres` trouve dans les mots du jeu."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        compte = _appliquer_aux_mots(atelier, "compter_lettres", charger_mots())
        barres = {lettre: compte.get(lettre, 0) for lettre in ALPHABET}
        return dessiner_barres(barres, "Nombre de mots qui contiennent chaque lettre")

    afficher(vue_ou_excuse(dessiner))


def voir_longueurs() -> None:
    """Dessine la taille des groupes que forme votre fonction `regrouper_par_longueur`."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        groupes = _appliquer_aux_mots(atelier, "regrouper_par_longueur", charger_mots())
        barres = {str(longueur): len(groupes[longueur]) for longueur in sorted(groupes)}
        return dessiner_barres(barres, "Nombre de mots de chaque longueur")

    afficher(vue_ou_excuse(dessiner))


class _Score:
    """Ce qu’obtient une stratégie : un ordre pour tous les mots, ou un ordre par longueur."""

    def __init__(self, mots: list[str], strategie: str | Mapping[int, str]) -> None:
        self.joues = Counter(map(len, mots))
        self.gagnes: Counter[int] = Counter()
        self.erreurs = 0
        for mot in mots:
            partie = Partie(mot)
            for lettre in strategie if isinstance(strategie, str) else strategie.get(len(mot), ""):
                partie.proposer(lettre)
                if partie.finie:
                    break
            self.gagnes[len(mot)] += partie.gagnee
            self.erreurs += partie.erreurs
        self.trouves = sum(self.gagnes.values())

    def courbe(self) -> list[tuple[float, float]]:
        return [(n, 100 * self.gagnes[n] / self.joues[n]) for n in sorted(self.joues)]

    def __str__(self) -> str:
        total = sum(self.joues.values())
        part = ecrire_nombre(round(100 * self.trouves / total, 1))
        trouves = accorder(self.trouves, "mot trouvé", "mots trouvés")
        return f"{trouves} sur {total} ({part} %), {ecrire_nombre(self.erreurs)} erreurs"


def mesurer(ordre: str) -> None:
    """Fait jouer cet ordre sur tous les mots du jeu, et donne son score."""

    def dessiner() -> Vue:
        complet = _lire_ordre(ordre)
        return message(f"Ordre `{complet}` : {_Score(charger_mots(), complet)}.")

    afficher(vue_ou_excuse(dessiner))


def course(mon_ordre: str = "") -> None:
    """Compare sur tous les mots du jeu les stratégies déjà prêtes et, si vous voulez, la vôtre."""
    atelier = Atelier(tp)
    afficher(vue_ou_excuse(lambda: _courir(atelier, mon_ordre)))


def _courir(atelier: Atelier, mon_ordre: str) -> Vue:
    mots = charger_mots()
    scores = {"Alphabet": _Score(mots, ALPHABET)}
    lignes = [message(f"Alphabet : {scores['Alphabet']}.")]
    for titre, nom in (
        ("Fréquence", "ordre_par_frequence"),
        ("Fréquence par longueur", "ordres_par_longueur"),
    ):
        try:
            strategie = _appliquer_aux_mots(atelier, nom, mots)
        except ActiviteImpossible as obstacle:
            lignes.append(message(f"{titre} : pas encore au départ. {obstacle}", AMBRE))
        else:
            scores[titre] = _Score(mots, strategie)
            ordre = f", avec l’ordre `{strategie}`" if isinstance(strategie, str) else ""
            lignes.append(message(f"{titre} : {scores[titre]}{ordre}."))
    if mon_ordre != "":
        scores["Mon ordre"] = _Score(mots, _lire_ordre(mon_ordre))
        lignes.append(message(f"Mon ordre : {scores['Mon ordre']}."))
    trouves = {titre: score.trouves for titre, score in scores.items()}
    en_tete = [titre for titre in trouves if trouves[titre] == max(trouves.values())]
    courbes = {titre: score.courbe() for titre, score in scores.items()}
    return empiler(
        dessiner_barres(trouves, f"Mots trouvés sur {len(mots)}", en_tete),
        *lignes,
        dessiner_courbes(
            courbes, "Réussite selon la longueur du mot", "nombre de lettres", "mots trouvés (%)"
        ),
    )
