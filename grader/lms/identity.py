"""Who each submission is from, who is missing, and whose typed id needs a second look."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.lms.ledger import Ledger
from grader.lms.people import Directory, Person, id_key, id_keys

_PATTERN = 5
"""So many ids that differ, if they are also most of the class, show another kind of id in use."""
_NAMED = 5


@dataclass
class Identity:
    student: str
    person: Person
    typed_id: str | None = None
    missing: bool = False
    notes: list[str] = field(default_factory=list)
    """Staff only: they name other students."""
    twins: list[str] = field(default_factory=list)
    """Other folders that hold work of the same person."""


def identify(typed: dict[str, str | None], ledger: Ledger, roster: list[Person]) -> list[Identity]:
    """`typed` has the id in each student's notebook, by folder. The missing come last."""
    everybody = [Identity(name, _submitter(name, ledger), typed[name]) for name in typed]
    listed = roster or [
        Person(each.name, tuple(each.ids), "moodle", number)
        for number, each in ledger.participants.items()
    ]
    directory = Directory(listed)
    links = directory.link([each.person for each in everybody])
    links |= _links_by_typed_id(everybody, directory, links)
    folders = defaultdict(list)
    for index, place in links.items():
        folders[place].append(everybody[index].student)
    for index, each in enumerate(everybody):
        if index in links:
            each.person = each.person.with_details_of(listed[links[index]])
            each.twins = [name for name in folders[links[index]] if name != each.student]
        elif roster:
            each.notes.append("Could not be found on the roster.")
    for place, person in enumerate(listed):
        if place not in folders:
            name = next(filter(None, [*person.ids, person.number, person.name]))
            everybody.append(Identity(name, person, missing=True))
    _note_shared_ids(everybody)
    _note_foreign_ids(everybody, {everybody[index].student for index in links if roster}, ledger)
    return everybody


def whom(names: list[str], everybody: list[Identity]) -> dict[str, set[int]]:
    """The places of the students whom each name in course.toml fits."""
    if not names:
        return {}
    known = Directory(
        [each.person.with_details_of(Person(ids=(each.student,))) for each in everybody]
    )
    # Where a download gives only a number, the typed id is the one that the instructor knows.
    typed = Directory(
        [
            Person(ids=(each.typed_id or "",)) if _goes_by_typed_id(each) else Person()
            for each in everybody
        ]
    )
    return {name: known.called(name) or typed.with_id(name) for name in names}


def _goes_by_typed_id(each: Identity) -> bool:
    return bool(each.typed_id and (each.person.number or each.student.isdigit()))


def _submitter(student: str, ledger: Ledger) -> Person:
    receipt = ledger.receipts.get(student)
    if receipt is None:
        return Person(ids=(student,))
    person = ledger.person(receipt)
    # A folder that does not carry the LMS's key was named after the roster.
    return person if receipt.key in student else person.with_details_of(Person(ids=(student,)))


def _links_by_typed_id(
    everybody: list[Identity], directory: Directory, links: dict[int, int]
) -> dict[int, int]:
    """The last resort, for namesakes and nicknames: an id that nobody else has typed or owns."""
    taken = set(links.values())
    claims = {
        index: directory.with_id(each.typed_id) - taken
        for index, each in enumerate(everybody)
        if index not in links and each.typed_id and _goes_by_typed_id(each)
    }
    rivals = Counter(place for places in claims.values() for place in places)
    found = {}
    for index, places in claims.items():
        if len(places) == 1 and rivals[place := min(places)] == 1:
            each, listed = everybody[index], directory.people[place]
            if each.person.number and listed.number and each.person.lms == listed.lms:
                continue
            found[index] = place
            if listed.name and place not in directory.with_name(each.person.name):
                each.notes.append(f"Taken to be {listed.name} by the typed id alone.")
    return found


def _note_shared_ids(everybody: list[Identity]) -> None:
    groups = defaultdict(list)
    for each in everybody:
        if each.typed_id:
            groups[id_key(each.typed_id)].append(each)
    for group in groups.values():
        for each in group if len(group) > 1 else ():
            others = [other.student for other in group[: _NAMED + 1] if other is not each][:_NAMED]
            more = len(group) - 1 - len(others)
            each.notes.append(
                f"The typed id {each.typed_id!r} was also typed by {', '.join(others)}"
                + (f" and {more} more." if more else ".")
            )


def _note_foreign_ids(everybody: list[Identity], on_roster: set[str], ledger: Ledger) -> None:
    directory = Directory([each.person for each in everybody])
    comparable, strangers = 0, []
    for each in everybody:
        if not each.typed_id:
            continue
        receipt = ledger.receipts.get(each.student)
        numbered = bool(receipt and receipt.person.number) or each.student.isdigit()
        # Without a roster, an LMS's number or email says nothing of the id that a student types.
        known = bool(each.person.ids) and (each.student in on_roster or not numbered)
        comparable += known
        if id_key(each.typed_id) in {*id_keys(each.person), id_key(each.person.number)}:
            continue
        if owners := directory.with_id(each.typed_id):
            each.notes.append(
                f"The typed id {each.typed_id!r} is not this student's own: "
                f"it belongs to {everybody[min(owners)].student}."
            )
        elif known:
            strangers.append(each)
    if len(strangers) < _PATTERN or 2 * len(strangers) <= comparable:
        for each in strangers:
            each.notes.append(
                f"The typed id {each.typed_id!r} is not this student's own ({each.person.ids[0]})."
            )
