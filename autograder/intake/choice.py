"""The one notebook that counts for a pupil, among those that bear the pupil's name."""

from collections.abc import Sequence

from autograder.intake.authorship import Claim
from autograder.intake.copies import Copy, Decisions, HandIn
from autograder.intake.file_names import version
from autograder.tp.doubts import Doubt

_LACKS = {
    "idle": "ne traite aucune fonction",
    "blank": "est vierge",
    "unreadable": "est illisible",
    "partners": "a été rendu par l’autre élève du binôme",
}


def copy_of(pupil: str, claims: Sequence[Claim], decisions: Decisions) -> Copy:
    """`claims` name the pupil as an author or as a partner."""
    moments = {one.hand_in: decisions.chosen.get((one.hand_in.label, pupil), 0) for one in claims}
    moment = max(moments.values())
    # The teacher's choice sets aside the files that were there, not those that come after it.
    running = [c for c in claims if moments[c.hand_in] == moment or c.hand_in.batch > moment]
    best = max(running, key=lambda one: _merit(pupil, one, chosen=moments[one.hand_in] > 0))
    rest = sorted((c for c in claims if c is not best), key=lambda c: _merit(pupil, c))[::-1]
    if best.hand_in.label in decisions.proved:
        # What a lesson collected earlier is the same copy, less far on.
        rest = [one for one in rest if one.hand_in.label not in decisions.proved]
    # A partner's notebook is never one of this pupil's spare files.
    spare = [one for one in rest if pupil in one.authors]
    chosen = moments[best.hand_in] > 0
    others = [one for one in rest if not chosen or one.hand_in.batch > moment]
    flags = _doubts(pupil, best, others, pupil in decisions.retaking)
    notes = []
    if spare and not flags:
        notes.append(f"Le fichier corrigé est « {best.hand_in.label} », et non {_quoted(spare)}.")
    if (typed := best.partners.get(pupil)) and not chosen:
        pair = " et ".join([*best.authors[:1], pupil])
        wording = "Le binôme « {name} » ne peut être que {pupil}."
        doubt = Doubt.of("short-partner", wording, name=typed, pupil=pupil)
        flags.append(doubt.mended_by("attribute", "confirmer", copy=best.hand_in.label, value=pair))
    return as_copy(pupil, best, notes, flags, spare)


def as_copy(
    pupil: str,
    claim: Claim,
    notes: Sequence[str] = (),
    flags: Sequence[Doubt] = (),
    spare: Sequence[Claim] = (),
    matched: bool = True,
) -> Copy:
    hand_in = claim.hand_in
    partners = tuple(name for name in (*claim.authors, *claim.partners) if name != pupil)
    pair = [f"Travail fait avec {' et '.join(partners)}."] if partners else []
    doubts = [*flags, *claim.flags, *hand_in.flags]
    if hand_in.blank:
        blank = "La copie est vierge : l’élève n’y a pas répondu, ou ne l’a pas enregistrée."
        doubts.append(Doubt("blank", blank))
    if hand_in.is_correction:
        marks = "Ce notebook contient les marques « BEGIN SOLUTION » du corrigé."
        doubts.append(Doubt("correction-marks", marks))
    if len(partners) > 1:
        crowd = "Cette copie est au nom de {count} élèves."
        doubts.append(Doubt.of("crowd", crowd, count=len(partners) + 1))
    return Copy(
        pupil,
        hand_in,
        notes=(*claim.notes, *pair, *notes),
        flags=tuple(doubts),
        partners=partners,
        matched=matched,
        spares=tuple(one.hand_in for one in spare),
        as_partner=pupil in claim.partners,
    )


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
        flags.append(_counting(doubt, "en changer", pupil, together[0]))
    earlier = [one for one in others if one.hand_in.batch < kept.batch and one.hand_in.has_work]
    if earlier and not retaking:
        wording = "Cette copie en remplace une autre, qui est conservée : {file}."
        doubt = Doubt.of("replaces", wording, file=_quoted(earlier[:1]))
        flags.append(_counting(doubt, "y revenir", pupil, earlier[0]))
    return flags


def _not_taken(claim: Claim, kept: HandIn) -> Doubt:
    lacking = not claim.hand_in.has_work or (kept.attempted and not claim.hand_in.attempted)
    lack = _lack(claim.hand_in) if lacking else "partners"
    wording = f"Le fichier {{file}} {_LACKS[lack]} : la copie déjà corrigée est conservée."
    return Doubt.of(f"later-file-{lack}", wording, file=_quoted([claim]))


def _lack(hand_in: HandIn) -> str:
    return "idle" if hand_in.has_work else "blank" if hand_in.blank else "unreadable"


def _counting(doubt: Doubt, purpose: str, pupil: str, claim: Claim) -> Doubt:
    names = " et ".join(dict.fromkeys([*claim.authors, pupil]))
    return doubt.mended_by("attribute", purpose, copy=claim.hand_in.label, value=names)


def _quoted(claims: Sequence[Claim]) -> str:
    return ", ".join(f"« {claim.hand_in.label} »" for claim in claims)
