"""Les activités du TP 5 : rejouer le glouton, le mesurer, préparer un solveur pour le concours."""

from __future__ import annotations

import base64
import html
import itertools
import re
import string
import unicodedata
from pathlib import Path
from typing import Any, Callable, Sequence

from dicos_kit import (
    BLEU,
    LIGNE_LUE,
    OCTETS_LIMITE,
    ORANGE,
    ROUGE,
    VERT,
    ActiviteImpossible,
    Atelier,
    Avancement,
    Concours,
    ObservateurLocal,
    Partie,
    Rencontre,
    Verdict,
    Vue,
    accorder,
    afficher,
    afficher_activite,
    charger_widgets,
    dessiner_barres,
    dessiner_dictionnaire,
    dessiner_potence,
    empiler,
    encadre,
    lire_fichier,
    message,
    octets_du_solveur,
    taille_admise,
    vue_ou_excuse,
)
from tp5_exercices import tp

# Les mots trouvés, sur les 4096 de mots_fr.txt.
RECORD_FRANCAIS = 3883
REPERES = {"un seul ordre": 725, "un ordre par longueur": 756}

PAS_DE_L_ECHANTILLON = 16
MOTS_DE_L_EXPERIENCE = 30
CANDIDATS_MONTRES = 4
SIGNES = "#" + string.ascii_lowercase


def charger_mots() -> list[str]:
    """Les 4096 mots du jeu, en minuscules et sans accent."""
    return lire_fichier("mots_fr.txt").split()


def _montrer(dessiner: Callable[[], Vue]) -> None:
    afficher(vue_ou_excuse(dessiner))


def _mot_du_jeu(saisie: object) -> str:
    texte = saisie.strip().lower() if isinstance(saisie, str) else ""
    texte = unicodedata.normalize("NFD", texte.replace("œ", "oe").replace("æ", "ae"))
    mot = "".join(signe for signe in texte if not unicodedata.combining(signe))
    if not re.fullmatch("[a-z]{1,25}", mot):
        raise ActiviteImpossible("Il faut un mot de 1 à 25 lettres, sans espace ni trait d’union.")
    return mot


def _tableau(titres: Sequence[str], lignes: Sequence[Sequence[str]]) -> str:
    """Une grille de cases déjà écrites en HTML."""
    cases = [f"<b>{titre}</b>" for titre in titres] + [case for ligne in lignes for case in ligne]
    return (
        f'<div style="display:grid;grid-template-columns:repeat({len(titres)},auto);'
        'justify-content:start;gap:.15em 1.4em;line-height:1.5">'
        + "".join(f"<span>{case}</span>" for case in cases)
        + "</div>"
    )


def _chasse_fixe(texte: str) -> str:
    return f'<span style="font-family:monospace;letter-spacing:.15em">{html.escape(texte)}</span>'


# Le joueur glouton


def rejouer(mot: str = "fromage", connu: bool = True) -> None:
    """Rejoue votre partie gloutonne ; avec `connu=False`, le mot est retiré de la liste."""
    atelier = Atelier(tp)
    widgets = charger_widgets()
    if widgets is None:
        _montrer(lambda: _vues_de_la_partie(atelier, mot, connu)[-1])
        return
    saisie = widgets.Text(str(mot), description="Mot caché", continuous_update=False)
    case = widgets.Checkbox(bool(connu), description="Ce mot est dans la liste", indent=False)
    curseur = widgets.IntSlider(description="Coup")
    bouton = widgets.Button(description="Coup suivant")
    ecran = widgets.HTML()
    vues: list[Vue] = []

    def montrer(_: object = None) -> None:
        ecran.value = vues[min(curseur.value, len(vues) - 1)].html

    def recommencer(_: object = None) -> None:
        try:
            vues[:] = _vues_de_la_partie(atelier, saisie.value, case.value)
        except ActiviteImpossible as obstacle:
            vues[:] = [message(str(obstacle), ORANGE)]
        curseur.value, curseur.max = 0, len(vues) - 1
        montrer()

    def avancer(_: object) -> None:
        if curseur.value == curseur.max:
            recommencer()
        else:
            curseur.value += 1

    saisie.observe(recommencer, "value")
    case.observe(recommencer, "value")
    curseur.observe(montrer, "value")
    bouton.on_click(avancer)
    recommencer()
    commandes = [widgets.HBox([saisie, case]), widgets.HBox([curseur, bouton])]
    afficher_activite(widgets.VBox([*commandes, ecran]), "Le glouton, coup par coup")


def _liste_pour(mot: str, mots: list[str], connu: bool) -> list[str]:
    # Les autres longueurs seraient éliminées d’emblée : les ôter ici fait gagner du temps.
    autres = [autre for autre in mots if len(autre) == len(mot) and autre != mot]
    return sorted([*autres, mot]) if connu else autres


def _vues_de_la_partie(atelier: Atelier, saisie: object, connu: bool) -> list[Vue]:
    """L’état de la partie avant le premier coup, puis après chacun."""
    atelier.exiger("filtrer", "partie_gloutonne")
    mot = _mot_du_jeu(saisie)
    candidats = _liste_pour(mot, charger_mots(), connu)
    au_depart = max(len(candidats), 1)
    lettres = atelier.appeler("partie_gloutonne", mot, candidats, patience=5)
    partie, vues, lignes, textes = Partie(mot), [], [], []
    for lettre in ["", *lettres]:
        if partie.finie:
            break
        coup = "départ"
        if lettre:
            presences = sum(lettre in candidat for candidat in candidats)
            issue = "oui" if partie.proposer(lettre) else "non"
            coup = f"{lettre} ({presences} sur {len(candidats)}) : {issue}"
            candidats = atelier.appeler("filtrer", candidats, partie.motif, partie.ratees)
        apercu = ", ".join(candidats[:CANDIDATS_MONTRES]) or "aucun"
        apercu += "…" if len(candidats) > CANDIDATS_MONTRES else ""
        largeur = 1 + 150 * len(candidats) // au_depart if candidats else 0
        style = f"display:inline-block;height:.8em;width:{largeur}px;background:{BLEU}"
        barre = f'<span style="{style}"></span> {len(candidats)}'
        lignes.append([coup, _chasse_fixe(partie.motif), barre, html.escape(apercu)])
        textes.append(f"{coup:<22} {partie.motif} {len(candidats):>4}  {apercu}")
        titres = ["Lettre (candidats qui l’ont)", "Motif", "Candidats restants", "Lesquels ?"]
        recit = Vue(_tableau(titres, lignes), "\n".join(textes))
        vues.append(empiler(dessiner_potence(partie.erreurs, partie.motif, partie.ratees), recit))
    return vues


def mesurer_le_glouton() -> None:
    """Fait jouer les mêmes mots deux fois : présents dans la liste, puis retirés de la liste."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        atelier.exiger("partie_gloutonne")
        mots = charger_mots()
        choisis = mots[:: len(mots) // MOTS_DE_L_EXPERIENCE][:MOTS_DE_L_EXPERIENCE]
        gagnees = {True: 0, False: 0}
        with Avancement("Parties jouées", 2 * len(choisis)) as avancement:
            for mot, connu in itertools.product(choisis, gagnees):
                liste = _liste_pour(mot, mots, connu)
                lettres = atelier.appeler("partie_gloutonne", mot, liste, patience=5)
                gagnees[connu] += set(mot) <= set(lettres)
                avancement.avancer()
        barres = {"mot dans la liste": gagnees[True], "mot retiré de la liste": gagnees[False]}
        return dessiner_barres(barres, f"Parties gagnées sur {len(choisis)}")

    _montrer(dessiner)


def voir_groupes(mots: list[str], lettre: str) -> None:
    """Dessine le dictionnaire que renvoie votre `regrouper_par_motif`."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        groupes = atelier.appeler("regrouper_par_motif", mots, lettre)
        return dessiner_dictionnaire(groupes, f"Après la lettre {lettre}")

    _montrer(dessiner)


# Le concours


def _texte_du_solveur(solveur: object) -> str:
    if solveur in ("solveur", "solveur_paires"):
        raise ActiviteImpossible(f"Écrivez `{solveur}` sans guillemets : c’est une variable.")
    if not isinstance(solveur, str):
        raise ActiviteImpossible("Il faut la chaîne de caractères qui contient votre programme.")
    return solveur


def _faire_jouer(rencontre: Rencontre, source: str) -> Verdict | None:
    faute = rencontre.jouer(ObservateurLocal({"solveur": source}), "solveur", source)
    if faute is not None and faute.etat == "non_traite":
        raise ActiviteImpossible("Écrivez votre solveur, exécutez sa cellule, puis revenez ici.")
    return faute


def voir_dialogue(solveur: str, mots: Sequence[str] = ("rire", "kiwi")) -> None:
    """Montre, ligne par ligne, ce que votre solveur lit et écrit pour ces quelques mots."""

    def dessiner() -> Vue:
        choisis = mots if isinstance(mots, (list, tuple)) else [mots]
        if not 1 <= len(choisis) <= 5:
            raise ActiviteImpossible("Donnez une liste de 1 à 5 mots.")
        concours = Concours(map(_mot_du_jeu, choisis), graine=0, transcrire=True)
        rencontre = Rencontre(concours, strict=True)
        faute = _faire_jouer(rencontre, _texte_du_solveur(solveur))
        echanges = _vue_des_echanges(rencontre)
        faute = faute or rencontre.ecart
        return empiler(echanges, faute.vue("solveur") if faute else message(_score(concours), VERT))

    _montrer(dessiner)


def _vue_des_echanges(rencontre: Rencontre) -> Vue:
    sens = iter(_sens_des_envois(rencontre.concours))
    lignes: list[list[str]] = []
    textes = []
    for verbe, ligne in rencontre.journal:
        remarque = next(sens) if verbe == LIGNE_LUE else ""
        if verbe == LIGNE_LUE:
            lignes.append([f"<i>{remarque}</i>", _chasse_fixe(ligne), ""])
        elif lignes and not lignes[-1][2]:
            lignes[-1][2] = _chasse_fixe(ligne)
        else:
            lignes.append(["", "", _chasse_fixe(ligne)])
        textes.append(f"{verbe:<5} {ligne:<16} {remarque}".rstrip())
    return Vue(_tableau(["", "Le solveur lit…", "puis écrit"], lignes), "\n".join(textes))


def _sens_des_envois(concours: Concours) -> list[str]:
    """Ce que l’arbitre ne dit pas : le sens de chacune de ses lignes."""
    sens, mots = [], iter(concours.mots)
    partie, reponse = None, ""
    for auteur, ligne in concours.transcription:
        if auteur == "solveur":
            reponse = ligne
        elif partie is None or partie.finie:
            mot = next(mots, None)
            sens.append("fin du concours" if mot is None else f"nouveau mot ({mot})")
            partie = None if mot is None else Partie(mot)
        elif partie.proposer(reponse):
            sens.append("gagné" if partie.gagnee else "")
        else:
            sens.append(f"erreur {partie.erreurs}" + (", perdu" if partie.finie else ""))
    return sens


def _score(concours: Concours) -> str:
    trouves = accorder(concours.trouves, "mot trouvé", "mots trouvés")
    return f"{trouves} sur {concours.joues}, avec {accorder(concours.erreurs, 'erreur')}."


def _taille(source: str) -> Vue:
    octets = octets_du_solveur(source)
    phrase = f"Taille : {accorder(octets, 'octet')}, "
    if taille_admise(source):
        return message(f"{phrase}sous la limite de {OCTETS_LIMITE}.", VERT)
    return message(f"{phrase}soit {octets - OCTETS_LIMITE + 1} de trop : hors concours.", ROUGE)


def mesurer(solveur: str, complet: bool = False) -> None:
    """Donne la taille et le score d’un solveur, sur un échantillon ou sur les 4096 mots."""

    def dessiner() -> Vue:
        source, mots = _texte_du_solveur(solveur), charger_mots()
        concours = Concours(mots if complet else mots[::PAS_DE_L_ECHANTILLON], graine=0)
        with Avancement("Mots joués", len(concours.mots)) as avancement:
            rencontre = Rencontre(concours, suivre=avancement.avancer)
            faute = _faire_jouer(rencontre, source)
        if faute is not None:
            return empiler(_taille(source), faute.vue("solveur"))
        vous = "votre solveur" if complet else "votre solveur (estimation)"
        score = concours.trouves * len(mots) // concours.joues
        barres = {**REPERES, vous: score, "le record de Dicos": RECORD_FRANCAIS}
        return empiler(
            _taille(source),
            message(_score(concours)),
            *([rencontre.ecart.vue("solveur")] if rencontre.ecart else []),
            dessiner_barres(barres, f"Mots trouvés sur {len(mots)}", [vous]),
        )

    _montrer(dessiner)


def enregistrer(solveur: str) -> None:
    """Écrit le solveur dans un fichier, sans jamais en écraser un autre."""

    def dessiner() -> Vue:
        # En octets, pour que Windows n’allonge pas les fins de ligne.
        contenu = _texte_du_solveur(solveur).encode("utf-8")
        noms = itertools.chain(["solveur.py"], (f"solveur_{n}.py" for n in itertools.count(2)))
        fichier = next(f for f in map(Path, noms) if not f.exists() or f.read_bytes() == contenu)
        try:
            fichier.write_bytes(contenu)
            phrase = f"Le solveur est enregistré dans `{fichier}`."
        except OSError:
            phrase = f"Ce dossier refuse l’écriture : téléchargez `{fichier}`."
        adresse = "data:text/x-python;base64," + base64.b64encode(contenu).decode()
        lien = f'<a download="{fichier}" href="{adresse}"><u>Télécharger {fichier}</u></a>'
        commande = f" Dans un terminal : `dicos arbitre -- python {fichier}`"
        return empiler(message(phrase + commande), Vue(lien, ""))

    _montrer(dessiner)


# Les paires de lettres


def _paires(atelier: Atelier) -> Any:
    atelier.exiger("compter_paires")
    return atelier.appeler("compter_paires", charger_mots(), patience=5)


def voir_suivantes(lettre: str) -> None:
    """Dessine ce qui suit `lettre` dans les 4096 mots, d’après votre `compter_paires`."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        signe = "#" if lettre == "#" else _mot_du_jeu(lettre)
        if len(signe) > 1:
            raise ActiviteImpossible('Il faut une seule lettre, ou `"#"`.')
        suivantes = _paires(atelier).get(signe, {})
        barres = {suivante: suivantes.get(suivante, 0) for suivante in SIGNES}
        return dessiner_barres(barres, f"Ce qui suit « {signe} »")

    _montrer(dessiner)


def _table_compacte(paires: Any) -> str:
    rangees = [
        "".join(chr(48 + round(paires.get(a, {}).get(b, 0) ** 0.5)) for b in SIGNES) for a in SIGNES
    ]
    lignes = [" ".join(rangees[debut : debut + 3]) for debut in range(0, len(rangees), 3)]
    return "TABLE = '''" + "\n".join(lignes) + "'''.split()"


def compacter() -> None:
    """Écrit vos paires avec un caractère par nombre, pour les coller dans un solveur."""
    atelier = Atelier(tp)

    def dessiner() -> Vue:
        paires = _paires(atelier)
        table = _table_compacte(paires)
        phrase = (
            f"Écrit tel quel, le dictionnaire pèse {octets_du_solveur(repr(paires))} octets ; "
            f"cette table, {octets_du_solveur(table)}. Cliquez dessus, puis copiez-la."
        )
        bloc = f'<pre style="user-select:all;margin:0">{html.escape(table)}</pre>'
        return empiler(message(phrase), Vue(encadre(bloc, ORANGE), table))

    _montrer(dessiner)
