"""From the files handed in to one copy for each pupil."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count

from autograder.intake.authorship import Authorship, Claim
from autograder.intake.choice import as_copy, copy_of
from autograder.intake.copies import Copy, Decisions, Delivery, HandIn, Ignored, Intake
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames, stem
from autograder.intake.names import name_key, words
from autograder.intake.newcomers import welcome
from autograder.intake.platforms import Account
from autograder.intake.settling import Settled, either
from autograder.tp.doubts import Doubt, Remedy


def authorship_of(
    delivery: Delivery,
    tps: Collection[str],
    roster: Sequence[str],
    known: Sequence[str],
    decisions: Decisions,
) -> Authorship:
    """`roster` is the class list, if any; without one, `known` holds the pupils met before."""
    directory = Directory(roster or known, FileNames(tps).noise)
    if not roster:
        for answer in decisions.answers.values():
            for name in answer.names:
                directory.add(name)
        unsettled = (one for one in delivery.hand_ins if one.label not in decisions.answers)
        welcome(directory, delivery.accounts, [one for one in unsettled if not one.refusal])
    return Authorship(directory, bool(roster), decisions.answers, decisions.solo)


def collect(delivery: Delivery, authorship: Authorship, decisions: Decisions) -> Intake:
    """The copy that counts for each pupil, in the order of their names. It opens no file."""
    ignored, claims = list(delivery.ignored), []
    for hand_in in delivery.hand_ins:
        if hand_in.refusal and hand_in.label not in decisions.answers:
            remedy = Remedy("attribute", "le corriger quand même", copy=hand_in.label)
            ignored.append(Ignored(hand_in.label, hand_in.refusal, True, remedy=remedy))
        else:
            claims.append(_claim(hand_in, authorship, decisions))
    _withdraw_contested(claims)

    by_pupil: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        for pupil in (*claim.authors, *claim.partners):
            by_pupil[pupil].append(claim)
    copies = [copy_of(pupil, own, decisions) for pupil, own in by_pupil.items()]
    taken = authorship.directory.copy()
    for claim in (claim for claim in claims if not claim.authors):
        if nobodys := _as_nobodys(claim):
            ignored.append(nobodys)
        else:
            copies.append(_unmatched(claim, authorship.directory, taken))
    copies.sort(key=lambda copy: words(copy.pupil))
    return Intake(
        tuple(copies),
        tuple(ignored),
        _without_copy(delivery.accounts, authorship, claims),
        {claim.hand_in.label: (*claim.authors, *claim.partners) for claim in claims},
        {claim.hand_in.label: claim.authors for claim in claims if _leaves_no_doubt(claim)},
    )


def _claim(hand_in: HandIn, authorship: Authorship, decisions: Decisions) -> Claim:
    claim = authorship.claim(hand_in)
    earlier = decisions.earlier.get(hand_in.label)
    if earlier and not claim.authors and set(earlier) <= set(claim.candidates):
        remembered = replace(authorship, settled={hand_in.label: Settled(earlier)})
        claim = replace(remembered.claim(hand_in), settled=False, notes=[])
    return replace(claim, notes=[]) if hand_in.label in decisions.proved else claim


def _leaves_no_doubt(claim: Claim) -> bool:
    account = claim.hand_in.account
    return claim.sure and not claim.settled and not (account and account.has_twin)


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


def _without_copy(
    accounts: Sequence[Account], authorship: Authorship, claims: Sequence[Claim]
) -> tuple[str, ...]:
    served = {name for claim in claims for name in (*claim.authors, *claim.partners)}
    with_file = {claim.hand_in.account for claim in claims}
    names: list[str] = []
    for account in accounts:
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
        kind, wording = "maybe", "Cette copie est peut-être celle de {close}."
    elif claim.written:
        kind = "stranger"
        wording = "« {name} » ne figure pas dans la liste de la classe : est-elle à jour ?"
    else:
        kind = "nameless"
        wording = "Ni le nom du fichier ni son contenu ne disent à qui est cette copie."
    doubt = Doubt.of(kind, wording, name=claim.written, close=either(close)).mended_by(
        "attribute", "attribuer la copie", copy=label, value=close[0] if len(close) == 1 else ""
    )
    return as_copy(name, claim, flags=[doubt], matched=False)
