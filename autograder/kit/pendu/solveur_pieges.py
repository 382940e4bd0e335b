"""Les erreurs que l’on commet en écrivant un solveur pour le concours de pendu."""

from __future__ import annotations

from ..expliquer.cas import Piege

_REVOIR_LE_DIALOGUE = "Le protocole : jouer une partie à deux voix, l’arbitre et le solveur."

SOLVEUR_A_TROUS = Piege(
    "trous-restants",
    "Des pointillés non remplis",
    "Il reste des `...` dans le programme.",
    "Remplacez-les par votre code, puis exécutez de nouveau la cellule.",
    "Lire un programme à trous avant de le compléter.",
)
RESSOURCE_EXTERIEURE = Piege(
    "ressource-exterieure",
    "Un solveur qui cherche de l’aide au-dehors",
    "Cette ligne ouvre un fichier ou importe un module du TP, ce que le concours interdit.",
    "Écrivez dans le programme tout ce qu’il doit savoir.",
    "Les règles du concours : la liste des mots ne tient pas dans le solveur.",
)
NOM_HORS_DU_SOLVEUR = Piege(
    "nom-hors-du-solveur",
    "Un nom que le solveur ne définit pas",
    "Le solveur est un programme à part : il ne voit ni les variables ni les fonctions du "
    "notebook, et ce nom n’y a pas encore de valeur.",
    "Vérifiez l’orthographe du nom, et définissez-le entre les triples guillemets.",
    "Un programme complet contient tout ce dont il se sert.",
)
INVITE_DANS_INPUT = Piege(
    "invite-dans-input",
    "Un message dans `input`",
    'Le message de `input("…")` part vers l’arbitre, qui le prend pour le début de la réponse.',
    "Écrivez `input()`, sans rien entre les parenthèses.",
    "Entrée et sortie standard : tout ce qui s’affiche est lu par l’arbitre.",
)
FLUSH_OUBLIE = Piege(
    "flush-oublie",
    "Une réponse qui n’est pas envoyée",
    "La lettre est écrite, mais Python la garde en attente : l’arbitre ne la reçoit pas.",
    "Écrivez `print(lettre, flush=True)`.",
    "La sortie standard passe par un tampon, que `flush` vide.",
)
FIN_DE_LIGNE_OUBLIEE = Piege(
    "fin-de-ligne-oubliee",
    "Une réponse sans fin de ligne",
    "L’arbitre lit des lignes entières, et cette réponse ne se termine pas par une fin de ligne.",
    "Écrivez `print(lettre, flush=True)`, sans `end=`.",
    "Une réponse est une ligne : `print` ajoute la fin de ligne, `write` ne l’ajoute pas.",
)
REPONSE_INVALIDE = Piege(
    "reponse-invalide",
    "Une ligne qui n’est pas une lettre",
    "L’arbitre prend chaque ligne affichée pour une réponse, et n’attend qu’une lettre de a à z.",
    "N’affichez que la lettre, en minuscule, sans phrase ni affichage de mise au point.",
    "Respecter à la lettre un format de sortie.",
)
LETTRE_REPETEE = Piege(
    "lettre-repetee",
    "Une lettre proposée deux fois",
    "Le solveur ne tient pas compte de toutes les lettres déjà proposées pour ce mot.",
    "Retenez chaque lettre proposée, bonne ou mauvaise, et choisissez parmi les autres.",
    "L’état d’une partie : ce qu’il faut retenir d’un tour de boucle au suivant.",
)
LETTRES_JAMAIS_OUBLIEES = Piege(
    "lettres-jamais-oubliees",
    "Des lettres retenues d’un mot à l’autre",
    "Une lettre proposée pour un mot ne l’est plus jamais pour les suivants.",
    "Au début de chaque mot, repartez de la première lettre de votre ordre.",
    "Deux boucles imbriquées : ce qui s’initialise une fois, ce qui s’initialise à chaque mot.",
)
ERREURS_JAMAIS_OUBLIEES = Piege(
    "erreurs-jamais-oubliees",
    "Des erreurs retenues d’un mot à l’autre",
    "Le solveur abandonne à sa sixième erreur depuis le début du concours, et non de la partie.",
    "Remettez le compteur d’erreurs à zéro au début de chaque mot.",
    "Deux boucles imbriquées : ce qui s’initialise une fois, ce qui s’initialise à chaque mot.",
)
COUPS_POUR_ERREURS = Piege(
    "coups-pour-erreurs",
    "Chaque coup compté comme une erreur",
    "Le solveur abandonne après six coups, alors que certains étaient bons.",
    "Ne comptez une erreur que si la lettre est absente du motif reçu après l’avoir proposée.",
    _REVOIR_LE_DIALOGUE,
)
ATTENTE_MUTUELLE = Piege(
    "attente-mutuelle",
    "Une lecture à la place d’une réponse",
    "Le solveur lit une ligne de trop, ou croit finie une partie qui ne l’est pas.",
    "Suivez ce dialogue dans votre programme, et cherchez la lecture qui arrive trop tôt.",
    _REVOIR_LE_DIALOGUE,
)
MOTIF_NON_LU = Piege(
    "motif-non-lu",
    "Une réponse donnée sans avoir lu le motif",
    "L’arbitre envoie un motif avant le premier coup et après chaque coup, même le dernier.",
    "Après chaque `print`, lisez le nouveau motif avec `input()`.",
    _REVOIR_LE_DIALOGUE,
)
MOTIF_FINAL_MAL_LU = Piege(
    "motif-final-mal-lu",
    "Le dernier motif pris pour le mot suivant",
    "Après le dernier coup, l’arbitre envoie deux lignes : le motif, puis les tirets du mot "
    "suivant (ou END). Le solveur n’en a lu qu’une.",
    "Quand la partie est finie, lisez encore une ligne avant de commencer la suivante.",
    _REVOIR_LE_DIALOGUE,
)
DEFAITE_NON_VUE = Piege(
    "defaite-non-vue",
    "Une partie perdue qui continue",
    "La sixième erreur a mis fin à la partie. L’arbitre ne l’annonce pas : c’est au solveur de "
    "compter.",
    "Comptez les lettres absentes du motif reçu, et passez au mot suivant dès la sixième.",
    _REVOIR_LE_DIALOGUE,
)
VICTOIRE_NON_VUE = Piege(
    "victoire-non-vue",
    "Une partie gagnée qui continue",
    "Le mot est trouvé, mais le solveur propose encore une lettre.",
    "Passez au mot suivant dès que le motif ne contient plus de `_`.",
    _REVOIR_LE_DIALOGUE,
)
ARRET_PREMATURE = Piege(
    "arret-premature",
    "Un solveur qui s’arrête avant END",
    "Le programme arrive à sa fin alors qu’il reste des coups à jouer.",
    "Il faut deux boucles : l’une sur les mots, jusqu’à END ; l’autre sur les coups d’une partie.",
    "Deux boucles imbriquées, chacune avec sa condition d’arrêt.",
)
END_IGNORE = Piege(
    "end-ignore",
    "La ligne END ignorée",
    "Le solveur prend la ligne END pour un nouveau mot.",
    'Comparez à `"END"` la ligne qui annonce chaque mot. Avec `readline()`, retirez d’abord sa '
    "fin de ligne par `.strip()`.",
    "Une boucle de lecture s’arrête sur une valeur convenue.",
)
SOLVEUR_TROP_GROS = Piege(
    "solveur-trop-gros",
    "Un solveur trop gros",
    "Tout compte : les commentaires, les espaces, les fins de ligne. Un « é » pèse deux octets.",
    "Retirez les commentaires et les données inutiles, puis raccourcissez les noms.",
    "La taille d’un texte en octets ; le codage UTF-8.",
)
TROP_PEU_DE_MOTS = Piege(
    "trop-peu-de-mots",
    "Un solveur qui trouve trop peu de mots",
    "Le dialogue est correct : c’est le choix des lettres qui fait perdre.",
    "Proposez d’abord les lettres qui ont le plus de chances d’être dans le mot.",
    "Comparer des stratégies en les mesurant.",
)
