"""Who wrote one notebook, from its account, its path and its name cell, in that order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.intake.copies import Account, Clues
from autograder.intake.directory import Directory, Match
from autograder.intake.file_names import FileNames
from autograder.intake.moodle import submitter_of
from autograder.intake.names import is_full_name, surname_first, without_rank, words
from autograder.intake.settling import Settled
from autograder.tp.doubts import Doubt
from autograder.tp.text import listed


@dataclass(eq=False)
class Claim:
    """A notebook and the pupils it is for."""

    hand_in: Clues
    written: str  # the name as it was found, if any
    authors: tuple[str, ...] = ()  # none while the teacher has to choose
    candidates: tuple[str, ...] = ()
    sure: bool = True  # if not, it gives way to any other file of the pupil
    settled: bool = False
    partners: dict[str, str] = field(default_factory=dict)  # each with the name typed, if partial
    notes: list[str] = field(default_factory=list)
    flags: list[Doubt] = field(default_factory=list)

    @property
    def pupils(self) -> tuple[str, ...]:
        return (*self.authors, *self.partners)

    def asking(self, doubt: Doubt, purpose: str, *names: str) -> Doubt:
        """A doubt that attributing the file lifts; `names` are the likely answer."""
        value = " et ".join(dict.fromkeys(names))
        return doubt.mended_by("attribute", purpose, copy=self.hand_in.label, value=value)

    def ask_partner(self, doubt: Doubt, author: str) -> None:
        purpose, copy = "compter cette copie aussi pour un autre élève", self.hand_in.label
        self.flags.append(doubt.mended_by("add_partner", purpose, copy=copy, value=author))


@dataclass(frozen=True)
class Authorship:
    directory: Directory
    has_roster: bool
    solo: bool = False

    def claim(self, hand_in: Clues, answer: Settled | None = None) -> Claim:
        path_name = hand_in.path_name
        claim = Claim(hand_in, path_name or surname_first(next(iter(hand_in.authors), "")))
        if answer:
            claim.authors, claim.settled = tuple(map(self._as_listed, answer.names)), True
            if answer.alone or len(answer.names) > 1:
                return claim
        elif hand_in.account:
            self._by_account(claim, hand_in.account)
        else:
            self._by_path(claim, path_name)
        self._read_name_cell(claim, bool(path_name or hand_in.account))
        if self.solo:
            self._keep_one_author(claim)
        elif not claim.settled and not hand_in.account:
            _flag_lone_member(claim)
        return claim

    def of_account(self, account: Account) -> Match:
        if not self.has_roster and account.name in self.directory:
            return Match(pupils=(self.directory.add(account.name),))
        name = without_rank(account.name)
        match = self.directory.find(name)
        in_order = tuple(one for one in match.possible if words(without_rank(one)) == words(name))
        if account.has_twin or match.extra:
            return Match(candidates=match.possible)
        return Match(pupils=in_order) if account.surname_known and len(in_order) == 1 else match

    def _as_listed(self, name: str) -> str:
        """An answer may date from before the class list was given."""
        if name in self.directory:
            return self.directory.add(name)
        match = self.directory.find(name)
        return match.pupils[0] if len(match.pupils) == 1 and not match.extra else name

    def _by_account(self, claim: Claim, account: Account) -> None:
        claim.written = without_rank(account.name)
        match = self.of_account(account)
        claim.authors, claim.candidates = match.pupils, match.candidates
        if account.has_twin and match.pupils:
            twins = "Plusieurs fichiers sont au nom de {name} : ils sont corrigés comme ceux "
            doubt = Doubt.of("homonyms", twins + "d’homonymes.", name=claim.written)
            claim.flags.append(claim.asking(doubt, "dire à qui est celui-ci"))
        elif len(match.candidates) == 1 and not account.has_twin:
            self._by_likeness(claim, match.candidates[0])

    def _by_path(self, claim: Claim, path_name: str) -> None:
        hand_in = claim.hand_in
        texts = [FileNames.text(part) for part in reversed(hand_in.parts)]
        matches = [self._find_in_path(text) for text in texts]
        if not any(match.pupils for match in matches):  # `DUPONT/lea.ipynb`, `DUPONT Léa.zip`
            wider = (" ".join(texts[:2]), FileNames.text(hand_in.source))
            matches += [found for text in wider if (found := self._find_in_path(text)).pupils]
        named = [match.pupils for match in matches if match.pupils]
        possible = _unique(named or [match.candidates for match in matches])
        typed = [self.directory.find(name) for name in hand_in.authors]
        agreed = [both for match in typed if len(both := _common(match.possible, possible)) == 1]
        if any(len(pupils) == len(possible) for pupils in named):
            claim.authors = possible
            if any(len(match.extra) > 1 for match in matches):
                more = "Le nom du fichier contient d’autres mots : est-ce le nom d’un binôme ?"
                claim.ask_partner(Doubt("more-words", more), possible[0])
        elif agreed:
            claim.authors = agreed[0]
        elif not named and typed and self._designates_one(typed[0]):
            self._by_name_cell(claim, typed[0], bool(possible) or is_full_name(path_name))
        elif len(possible) == 1 and self.has_roster:
            self._by_likeness(claim, possible[0])
        else:
            claim.candidates = possible or _unique(match.possible for match in typed)
            self._by_two_short_names(claim, texts[0])

    def _designates_one(self, match: Match) -> bool:
        # Only a class list can show that no other pupil has this part of a name.
        return len(match.possible if self.has_roster else match.pupils) == 1

    def _find_in_path(self, text: str) -> Match:
        match = self.directory.find(text)
        # With no list to say who exists, one more word may make another pupil.
        return Match(candidates=match.pupils) if match.extra and not self.has_roster else match

    def _by_name_cell(self, claim: Claim, match: Match, path_disagrees: bool) -> None:
        claim.written = claim.hand_in.authors[0]
        if not match.pupils:
            self._by_likeness(claim, match.candidates[0])
            return
        claim.authors, claim.sure = match.pupils, not path_disagrees
        claim.notes.append("Le nom de l’élève a été lu dans la copie.")
        if path_disagrees:
            signed = "Le notebook est signé « {name} », mais le nom du fichier ne le confirme pas."
            doubt = Doubt.of("signature-alone", signed, name=claim.written)
            claim.flags.append(claim.asking(doubt, "l’attribuer à un autre élève"))

    def _by_likeness(self, claim: Claim, pupil: str) -> None:
        claim.authors, claim.sure = (pupil,), False
        if not any(self.directory.find(name).pupils == (pupil,) for name in claim.hand_in.authors):
            near = "Le nom « {name} » ne convient qu’à {pupil}, sans être exactement le sien."
            doubt = Doubt.of("likeness", near, name=claim.written, pupil=pupil)
            claim.flags.append(claim.asking(doubt, "confirmer", pupil))

    def _by_two_short_names(self, claim: Claim, text: str) -> None:
        """`dupont et martin.ipynb`."""
        halves = re.split(r"[ _-]et[ _-]|[&+]", text, flags=re.IGNORECASE)
        found = [self.directory.find(half).possible for half in halves]
        if self.has_roster and len(_unique(found)) == 2 and list(map(len, found)) == [1, 1]:
            claim.authors, claim.sure = _unique(found), False
            pair = " et ".join(claim.authors)
            doubt = Doubt.of("short-names", "Le nom du fichier semble désigner {pair}.", pair=pair)
            claim.flags.append(claim.asking(doubt, "confirmer", pair))

    def _read_name_cell(self, claim: Claim, path_has_name: bool) -> None:
        hand_in = claim.hand_in
        typed = (*hand_in.authors, *hand_in.partners)
        own = [name for name in typed if self._may_be(name, claim.authors)][: len(claim.authors)]
        # The teacher may have attributed `Untitled.ipynb` without seeing that it is signed.
        signed = any(self.directory.find(name).pupils for name in hand_in.authors)
        overruled = claim.settled and (path_has_name or not signed)
        if not claim.authors or (overruled and not own):
            own = list(hand_in.authors[:1])
        elif hand_in.authors and not own:
            signed_by = "Le fichier est celui de {owner}, mais le notebook est signé « {name} »."
            owner, name = (" et ".join(names) for names in (claim.authors, hand_in.authors))
            claim.flags.append(Doubt.of("other-signature", signed_by, owner=owner, name=name))
            return
        for name in typed:
            if name not in own:
                self._add_partner(claim, name)

    def _may_be(self, typed: str, pupils: tuple[str, ...]) -> bool:
        match = self.directory.find(typed)
        if match.pupils:
            return bool(_common(match.pupils, pupils))
        only_them = Directory(pupils)
        return bool(only_them.find(typed).possible or only_them.misspelt(typed))

    def _add_partner(self, claim: Claim, typed: str) -> None:
        match = self.directory.find(typed)
        others = [name for name in match.possible if name not in claim.authors]
        if match.pupils or (len(others) == 1 and self.has_roster):
            claim.partners.update(dict.fromkeys(others, "" if match.pupils else typed))
        elif others or not match.possible:
            close = others or self.directory.misspelt(typed)
            guess = "est peut-être {close}." if close else "n’a pas été reconnu."
            wording = "Le binôme « {name} » " + guess
            doubt = Doubt.of("unknown-partner", wording, name=typed, close=listed(close, "ou"))
            claim.ask_partner(doubt, next(iter(claim.authors), ""))

    def _keep_one_author(self, claim: Claim) -> None:
        named, claim.partners = claim.pupils, {}
        claim.flags = [d for d in claim.flags if not d.remedy or d.remedy.action != "add_partner"]
        if len(claim.authors) > 1:
            signed = [self.directory.find(name).pupils for name in claim.hand_in.authors]
            own = _common(claim.authors, signed[0]) if len(signed) == 1 else ()
            claim.authors, claim.candidates = (own, ()) if len(own) == 1 else ((), claim.authors)
            claim.flags = []
        if claim.authors and (others := [name for name in named if name not in claim.authors]):
            wording = "Cette copie nomme aussi {names}, mais un contrôle se fait sans binôme."
            claim.flags.append(Doubt.of("partner-in-test", wording, names=" et ".join(others)))


def _flag_lone_member(claim: Claim) -> None:
    """Moodle's archive does not list a group's members: those who did not sign would be absent."""
    hand_in = claim.hand_in
    group = submitter_of((hand_in.source, *hand_in.parts))
    if group and not group.anonymous and len(claim.authors) == 1 and not claim.partners:
        wording = "Cette copie est celle du groupe « {group} », mais un seul élève y est nommé."
        claim.ask_partner(Doubt.of("lone-member", wording, group=group.label), claim.authors[0])


def _unique(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in groups for name in group))


def _common(these: tuple[str, ...], those: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in these if name in those)
