"""The one notebook that counts for a pupil, among those that bear the pupil's name."""

from collections.abc import Mapping, Sequence

from autograder.classroom.register import HeldCopy, Record, Seat
from autograder.intake.authorship import Claim
from autograder.intake.copies import Clues
from autograder.intake.file_names import version
from autograder.tp.doubts import Doubt

_LACKS = {
    "idle": "ne traite aucune fonction",
    "blank": "est vierge",
    "unreadable": "est illisible",
    "partners": "a été rendu par l’autre élève du binôme",
}


def seat_among(claims: Mapping[Claim, HeldCopy], pupil: str, student: str, record: Record) -> Seat:
    """`claims` name the pupil as an author or as a partner."""
    moments = {claim: copy.chosen.get(student, 0) for claim, copy in claims.items()}
    moment = max(moments.values())
    # The teacher's choice sets aside the files that were there, not those that come after it.
    running = [one for one in claims if moments[one] == moment or one.hand_in.batch > moment]
    best = max(running, key=lambda one: _merit(pupil, one, chosen=moments[one] > 0))
    # What a lesson collected earlier is the same copy, less far on.
    rest = [c for c in claims if c is not best and not (claims[c].proved and claims[best].proved)]
    rest.sort(key=lambda one: _merit(pupil, one), reverse=True)
    others = [one for one in rest if not moments[best] or one.hand_in.batch > moment]
    flags = _doubts(pupil, best, others, retaking=bool(record.arrangement(student).retake))
    # A partner's notebook is never one of this pupil's spare files.
    spare = [one for one in rest if pupil in one.authors and not flags]
    if (typed := best.partners.get(pupil)) and not moments[best]:
        wording = "Le binôme « {name} » ne peut être que {pupil}."
        doubt = Doubt.of("short-partner", wording, name=typed, pupil=pupil)
        flags.append(best.asking(doubt, "confirmer", *best.authors[:1], pupil))
    seat = seat_of(best, claims[best], pupil, flags)
    if spare:
        seat.notes.append(f"Le fichier corrigé est {_quoted([best])}, et non {_quoted(spare)}.")
    return seat


def seat_of(claim: Claim, copy: HeldCopy, pupil: str, flags: Sequence[Doubt]) -> Seat:
    seat = Seat(copy.id, notes=list(claim.notes), flags=[*flags, *claim.flags, *copy.hand_in.flags])
    if claim.settled and not copy.proved:
        seat.notes.append("Vous avez attribué ce fichier.")
    if partners := [name for name in claim.pupils if name != pupil]:
        seat.notes.append(f"Travail fait avec {' et '.join(partners)}.")
    if copy.hand_in.blank:
        blank = "La copie est vierge : l’élève n’y a pas répondu, ou ne l’a pas enregistrée."
        seat.flags.append(Doubt("blank", blank))
    if copy.hand_in.is_correction:
        marks = "Ce notebook contient les marques « BEGIN SOLUTION » du corrigé."
        seat.flags.append(Doubt("correction-marks", marks))
    if len(partners) > 1:
        crowd = "Cette copie est au nom de {count} élèves."
        seat.flags.append(Doubt.of("crowd", crowd, count=len(partners) + 1))
    return seat


def _merit(pupil: str, claim: Claim, chosen: bool = False) -> tuple[int | str, ...]:
    """The rule that docs/corriger.md states. Dates play no part: copying a file changes them."""
    hand_in = claim.hand_in
    return (
        hand_in.has_work,
        not hand_in.blank,
        hand_in.attempted > 0,
        chosen or pupil in claim.authors,
        hand_in.batch,
        hand_in.attempted,
        version(hand_in.parts[-1]),
        hand_in.length,
        hand_in.label,
    )


def _doubts(pupil: str, best: Claim, others: Sequence[Claim], retaking: bool) -> list[Doubt]:
    """What to say of the pupil's files that do not count, and that the teacher has not judged."""
    kept, is_author = best.hand_in, pupil in best.authors
    others = [one for one in others if one.hand_in.content != kept.content]
    own = [one for one in others if pupil in one.authors]
    later = [one for one in others if one.hand_in.batch > kept.batch]
    rivals = [one for one in (own if is_author else others) if not one.hand_in.blank]
    flags = []
    if not is_author and own:
        lack = _lack(own[0].hand_in)
        wording = f"Le fichier de {{pupil}} {_LACKS[lack]} : c’est la copie du binôme qui compte."
        flags.append(Doubt.of(f"own-file-{lack}", wording, pupil=pupil))
        rivals = [one for one in rivals if one not in own]
    else:
        flags += [_not_taken(one, kept) for one in later]
    if together := [one for one in rivals if one.hand_in.batch == kept.batch]:
        wording = "Plusieurs fichiers sont au nom de {pupil}. Celui qui compte est {kept}, et non "
        files = {"kept": _quoted([best]), "others": _quoted(together)}
        doubt = Doubt.of("several-files", wording + "{others}.", pupil=pupil, **files)
        flags.append(together[0].asking(doubt, "en changer", *together[0].authors, pupil))
    earlier = [one for one in others if one.hand_in.batch < kept.batch and one.hand_in.has_work]
    if earlier and not retaking:
        wording = "Cette copie en remplace une autre, qui est conservée : {file}."
        doubt = Doubt.of("replaces", wording, file=_quoted(earlier[:1]))
        flags.append(earlier[0].asking(doubt, "y revenir", *earlier[0].authors, pupil))
    return flags


def _not_taken(claim: Claim, kept: Clues) -> Doubt:
    lacking = not claim.hand_in.has_work or (kept.attempted and not claim.hand_in.attempted)
    lack = _lack(claim.hand_in) if lacking else "partners"
    wording = f"Le fichier {{file}} {_LACKS[lack]} : la copie déjà corrigée est conservée."
    return Doubt.of(f"later-file-{lack}", wording, file=_quoted([claim]))


def _lack(hand_in: Clues) -> str:
    return "idle" if hand_in.has_work else "blank" if hand_in.blank else "unreadable"


def _quoted(claims: Sequence[Claim]) -> str:
    return ", ".join(f"« {claim.hand_in.label} »" for claim in claims)
