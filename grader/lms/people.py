"""Telling who is who, when a download, a roster and a grade sheet each have their own names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.lms.sheets import label_of
from grader.student.personal import normal_id


@dataclass(frozen=True)
class Person:
    name: str = ""
    ids: tuple[str, ...] = ()
    """What a student knows as their own: login, student number, email. The best comes first."""
    lms: str = ""
    number: str = ""
    """That LMS's internal number, which students do not know."""
    username: str = ""
    org_id: str = ""
    """These two are also among `ids`. Brightspace asks for them by name."""

    @property
    def login(self) -> str:
        """The best guess at a username, unless the only id is known to be something else."""
        return self.username or next((each for each in self.ids if each != self.org_id), "")

    def with_details_of(self, listed: "Person") -> "Person":
        numbered = self if self.number else listed
        return Person(
            listed.name or self.name,
            tuple(dict.fromkeys(listed.ids + self.ids)),
            numbered.lms,
            numbered.number,
            listed.username or self.username,
            listed.org_id or self.org_id,
        )


def id_key(text: str) -> str:
    """Equal for two spellings of one id. Spreadsheets drop leading zeros and add ".0"."""
    number = re.fullmatch(r"'?0*(\d+)(?:\.0+)?", text.strip())
    return number[1] if number else normal_id(text) or text


def id_keys(person: Person) -> set[str]:
    return {id_key(part) for each in person.ids for part in (each, each.partition("@")[0] or each)}


def name_keys(name: str) -> set[str]:
    """Shared by "Bo Bell", "Bell, Bo" and Canvas's "bellbo", which may also lack its accents."""
    words = re.split(r"[\s,]+", unicodedata.normalize("NFC", name[:200]))
    turns = ["".join(words[cut:] + words[:cut]) for cut in range(len(words))]
    keys = {label_of(turn) for turn in turns}
    if not name.isascii():
        plain = {label_of(turn.encode("ascii", "ignore").decode()) for turn in turns}
        keys |= {key for key in plain if 2 * len(key) > len(label_of(name))}
    return keys - {""}


class Directory:
    """Finds people, as their places in the list that it was made from."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._names: dict[str, set[int]] = defaultdict(set)
        self._numbers: dict[str, set[int]] = defaultdict(set)
        for place, person in enumerate(people):
            for each in person.ids:
                self._exact[each].add(place)
            for key in id_keys(person):
                self._ids[key].add(place)
            for key in name_keys(person.name):
                self._names[key].add(place)
            if person.number:
                self._numbers[id_key(person.number)].add(place)

    def with_id(self, text: str) -> set[int]:
        return self._exact.get(text) or self._ids.get(id_key(text), set())

    def with_number(self, number: str) -> set[int]:
        return self._numbers.get(id_key(number), set())

    def with_name(self, name: str) -> set[int]:
        return set().union(*(self._names.get(key, ()) for key in name_keys(name)))

    def called(self, text: str) -> set[int]:
        """Whom an instructor may mean by `text`."""
        return self.with_id(text) or self.with_number(text) or self.with_name(text)

    def link(self, others: Sequence[Person]) -> dict[int, int]:
        """The place here of each of `others`, by its place there. A doubtful one is left out."""
        links = {}
        for index, other in enumerate(others):
            if (place := self._by_identifier(other)) is not None:
                links[index] = place
        taken = set(links.values())
        namesakes = {
            index: self._possible(other, self.with_name(other.name)) - taken
            for index, other in enumerate(others)
            if index not in links
        }
        claims = Counter(place for places in namesakes.values() for place in places)
        for index, places in namesakes.items():
            if len(places) == 1 and claims[min(places)] == 1:
                links[index] = min(places)
        return links

    def _by_identifier(self, other: Person) -> int | None:
        numbered = self.with_number(other.number) if other.number else set()
        clues = [{place for place in numbered if self.people[place].lms == other.lms}]
        clues += [self.with_id(each) for each in other.ids]
        clues += [self.with_number(each) for each in other.ids if not other.number]
        if other.number and other.lms != "moodle":
            # A column "id" may hold the LMS's number, or a student number that equals it by chance.
            named = self.with_name(other.name)
            holders = self.with_id(other.number)
            clues.append({place for place in holders if place in named or not named})
        for places in clues:
            if len(possible := self._possible(other, places)) == 1:
                return min(possible)
        return None

    def _possible(self, other: Person, places: set[int]) -> set[int]:
        """Two different numbers in one LMS are two people, whatever else they share."""
        return {
            place
            for place in places
            if not (other.number and self.people[place].number)
            or self.people[place].lms != other.lms
            or id_key(self.people[place].number) == id_key(other.number)
        }
