"""From what a teacher downloaded to one copy for each pupil."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path

from autograder.intake.authorship import Authorship, Claim
from autograder.intake.choice import as_copy, copy_of
from autograder.intake.copies import Copy, Ignored, Intake
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames, stem
from autograder.intake.names import name_key, tidy, words
from autograder.intake.newcomers import names_in_paths, welcome
from autograder.intake.recognition import Fingerprint
from autograder.intake.settling import either, how_to_settle, quotable, resolve_name, settled_pupils
from autograder.intake.sorting import Pile

__all__ = ["Copy", "Ignored", "Intake", "collect", "resolve_name"]


def collect(
    paths: Sequence[Path],
    tp: Fingerprint,
    others: Sequence[Fingerprint],
    roster: Sequence[str],
    known: Sequence[str],
    settled: Mapping[str, str],
    exclude: Path | None,
) -> Intake:
    """The copies of `tp` in these files, folders and archives, in the order of their names.

    `roster` is the class list, if any; without one, `known` holds the pupils met before.
    `settled` maps a file's label to what `resolve_name` returned, the latest answer last.
    `exclude` is a folder never to enter.
    """
    settled = {
        quotable(tidy(label.replace("\\", "/"))): answer for label, answer in settled.items()
    }
    file_names = FileNames(one.name for one in (tp, *others))
    directory = Directory(roster or known, file_names.noise)
    for answer in settled.values() if not roster else ():
        for name in settled_pupils(answer)[0]:
            directory.add(name)
    pile = Pile(tp, others, directory, insisted=settled)
    pile.add_all(paths, exclude)

    path_names = names_in_paths(pile.hand_ins, file_names)
    if not roster:
        unsettled = {one: name for one, name in path_names.items() if one.label not in settled}
        welcome(directory, pile.accounts, unsettled)
    authorship = Authorship(directory, bool(roster), settled)
    claims = [authorship.claim(hand_in, name) for hand_in, name in path_names.items()]
    _withdraw_contested(claims)

    by_pupil: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        for pupil in (*claim.authors, *claim.partners):
            by_pupil[pupil].append(claim)
    copies = [copy_of(pupil, own, tp, list(settled)) for pupil, own in by_pupil.items()]
    without_copy = _without_copy(pile, authorship, claims)

    taken = directory.copy()
    for claim in (claim for claim in claims if not claim.authors):
        if nobodys := _as_nobodys(claim):
            pile.ignored.append(nobodys)
        else:
            copies.append(_unmatched(claim, directory, taken))
    copies.sort(key=lambda copy: words(copy.pupil))
    return Intake(tuple(copies), tuple(pile.ignored), without_copy)


def _withdraw_contested(claims: Sequence[Claim]) -> None:
    """A mere likeness never pushes aside another file: it may be another pupil's."""
    spellings: dict[str, set[str | None]] = defaultdict(set)
    for claim in claims:
        for pupil in claim.authors if not claim.hand_in.blank else ():
            spellings[pupil].add(None if claim.sure else name_key(claim.written))
    for claim in claims:
        if not claim.sure and any(len(spellings[pupil]) > 1 for pupil in claim.authors):
            claim.authors, claim.candidates = (), claim.authors
            claim.notes, claim.flags, claim.partners = [], [], {}


def _without_copy(pile: Pile, authorship: Authorship, claims: Sequence[Claim]) -> tuple[str, ...]:
    served = {name for claim in claims for name in (*claim.authors, *claim.partners)}
    with_file = {claim.hand_in.account for claim in claims}
    names: list[str] = []
    for account in pile.accounts:
        match = authorship.of_account(account)
        if account not in with_file and not match.candidates:
            names += match.pupils or [account.name]
    return tuple(name for name in dict.fromkeys(names) if name not in served)


def _as_nobodys(claim: Claim) -> Ignored | None:
    """The statement or the correction, lying among the copies."""
    hand_in = claim.hand_in
    if claim.written or claim.candidates or not (hand_in.blank or hand_in.is_correction):
        return None
    what = "Notebook vierge" if hand_in.blank else "Corrigé du TP"
    return Ignored(hand_in.label, f"{what}, sans nom d’élève.", needs_teacher=False)


def _unmatched(claim: Claim, directory: Directory, taken: Directory) -> Copy:
    """The copy under a name whose key is no pupil's, so that it replaces nobody's work."""
    label = claim.hand_in.label
    names = chain(
        [claim.written] if claim.written and not claim.candidates else [],
        [stem(label)] if not claim.written else [],
        [f"{stem(label)} (à attribuer)"],
        (f"{stem(label)} (à attribuer, {number})" for number in count(2)),
    )
    name = taken.add(next(name for name in names if name_key(name) and name not in taken))
    close = claim.candidates or (directory.misspelt(claim.written) if claim.written else ())
    if close:
        doubt = f"Cette copie est peut-être celle de {either(close)}."
    elif claim.written:
        doubt = f"« {claim.written} » ne figure pas dans la liste de la classe : est-elle à jour ?"
    else:
        doubt = "Ni le nom du fichier ni le notebook ne disent à qui est cette copie."
    advice = how_to_settle(label, *close) if len(close) == 1 else how_to_settle(label)
    return as_copy(name, claim, flags=[f"{doubt} Pour attribuer la copie, {advice}"], matched=False)
