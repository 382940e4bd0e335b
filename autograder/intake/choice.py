"""The one notebook that counts for a pupil, among those that bear the pupil's name."""

from collections.abc import Sequence

from autograder.intake.authorship import Claim
from autograder.intake.copies import Copy
from autograder.intake.file_names import version
from autograder.intake.recognition import Fingerprint
from autograder.intake.settling import how_to_settle


def copy_of(pupil: str, claims: Sequence[Claim], tp: Fingerprint, settled: Sequence[str]) -> Copy:
    """`claims` name the pupil as an author or as a partner; `settled` is in the order given."""
    best, *rest = sorted(claims, key=lambda one: _merit(pupil, one, tp, settled), reverse=True)
    is_author = pupil in best.authors
    # A partner's notebook is never one of this pupil's spare files.
    spare = [one for one in rest if pupil in one.authors]
    rivals = [one for one in (spare if is_author else rest) if _is_other_work(one, best)]
    notes, flags = [], []
    if rivals and not (best.settled and is_author):
        flags.append(_several_files(pupil, best, rivals))
    elif spare:
        notes.append(f"Le fichier corrigé est « {best.hand_in.label} », et non {_quoted(spare)}.")
    if not is_author and spare:
        flags.append(f"Le fichier de {pupil} est vierge : c’est la copie du binôme qui compte.")
    shared = [one for one in rest if pupil not in one.authors and _attempted(one, tp)]
    if is_author and shared and not best.settled and not _attempted(best, tp):
        flags.append(
            f"{pupil} n’a traité aucune fonction ici, mais figure comme binôme dans "
            f"{_quoted(shared)}. Pour compter cette autre copie, "
            + how_to_settle(shared[0].hand_in.label, " et ".join([*shared[0].authors, pupil]))
        )
    if typed := best.partners.get(pupil):
        pair = " et ".join([*best.authors[:1], pupil])
        flags.append(
            f"Le binôme « {typed} » ne peut être que {pupil}. Pour confirmer, "
            + how_to_settle(best.hand_in.label, pair)
        )
    return as_copy(pupil, best, notes, flags, spare)


def as_copy(
    pupil: str,
    claim: Claim,
    notes: Sequence[str] = (),
    flags: Sequence[str] = (),
    spare: Sequence[Claim] = (),
    matched: bool = True,
) -> Copy:
    hand_in = claim.hand_in
    partners = tuple(name for name in (*claim.authors, *claim.partners) if name != pupil)
    pair = [f"Travail fait avec {' et '.join(partners)}."] if partners else []
    doubts = [*flags, *claim.flags, *hand_in.flags]
    if hand_in.blank:
        doubts.append("La copie est vierge : l’élève n’y a rien écrit, ou ne l’a pas enregistrée.")
    if hand_in.is_correction:
        doubts.append("Ce notebook contient les marques « BEGIN SOLUTION » du corrigé.")
    if len(partners) > 1:
        doubts.append(f"Cette copie est au nom de {len(partners) + 1} élèves.")
    return Copy(
        pupil,
        hand_in.label,
        hand_in.data,
        hand_in.cells,
        hand_in.unreadable,
        notes=(*claim.notes, *pair, *notes),
        flags=tuple(doubts),
        partners=partners,
        matched=matched,
        superseded=tuple((one.hand_in.label, one.hand_in.data) for one in spare),
        as_partner=pupil in claim.partners,
    )


def _merit(
    pupil: str, claim: Claim, tp: Fingerprint, settled: Sequence[str]
) -> tuple[int | str, ...]:
    """The rule that docs/copies.md states. Dates play no part: copying a file changes them."""
    hand_in = claim.hand_in
    cells = hand_in.cells or ()
    is_author = pupil in claim.authors
    return (
        settled.index(hand_in.label) if claim.settled and is_author else -1,
        not hand_in.blank,
        is_author,
        hand_in.cells is not None,
        _attempted(claim, tp),
        version(hand_in.parts[-1]),
        sum(len(cell.source) for cell in cells),
        hand_in.label,
    )


def _attempted(claim: Claim, tp: Fingerprint) -> int:
    return tp.attempted(claim.hand_in.cells or ())


def _is_other_work(claim: Claim, chosen: Claim) -> bool:
    return not claim.hand_in.blank and claim.hand_in.cells != chosen.hand_in.cells


def _several_files(pupil: str, best: Claim, rivals: Sequence[Claim]) -> str:
    return (
        f"Plusieurs fichiers sont au nom de {pupil}. Celui qui est corrigé est "
        f"{_quoted([best])}, et non {_quoted(rivals)}. Pour en changer, "
        + how_to_settle(rivals[0].hand_in.label, pupil)
    )


def _quoted(claims: Sequence[Claim]) -> str:
    return ", ".join(f"« {claim.hand_in.label} »" for claim in claims)
