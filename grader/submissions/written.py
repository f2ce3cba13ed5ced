"""Decides which of the student's passages answer which written exercise."""

from grader.submissions import limits
from grader.submissions.cells import Cell
from grader.submissions.handout import Handout
from grader.submissions.passages import WORD, Passage, Survey
from grader.submissions.pictures import Album
from grader.submissions.work import Work
from grader.wording import listing

# How long a passage elsewhere must be to cast doubt: on an untouched stub, and on a missing one.
ESSAY_WORDS = 15
PHRASE_WORDS = 3


def add_written(work: Work, cells: list[Cell], handout: Handout, album: Album) -> None:
    """Fills in the work's written answers, doubts and remarks."""
    survey = Survey(cells, handout)
    answers = {each: _standing_under(each, survey.passages) for each in handout.written}
    used = {id(passage) for answer in answers.values() for passage in answer}
    loose = [each for each in survey.passages if id(each) not in used and each.place != "code"]
    _match_loose(answers, loose, survey)

    for exercise, answer in answers.items():
        title = handout.written[exercise]
        if answer:
            texts = {each.text: each.cell.pictures for each in answer}
            work.written[exercise] = "\n\n".join(album.embed(*each) for each in texts.items())
            if [(each.cell.origin, each.cell.kind) for each in answer] != [(exercise, "Markdown")]:
                work.notes.append(f"The answer to “{title}” was taken from {_places(answer)}.")
        elif suspects := _suspects(exercise, answers, loose, survey):
            work.doubts[exercise] = (
                f"Nothing is written under “{title}”, but the answer may be in {_places(suspects)}."
            )
    work.remarks = [album.embed(each.text, each.cell.pictures) for each in loose]
    if album.overflowed:
        work.notes.append(
            f"Pictures past the limit of {limits.PICTURE_BYTES // limits.MB} MB are not shown. "
            "They are in the submitted file."
        )


def _standing_under(exercise: str, passages: list[Passage]) -> list[Passage]:
    under = [each for each in passages if each.exercise == exercise]
    prose = [each for each in under if each.place in ("own", "new")]
    if any(each.place == "own" for each in prose):
        # After an answer, a heading starts something else.
        return [each for each in prose if each.place == "own" or not each.text.startswith("#")]
    return prose or [each for each in under if each.place == "code"]


def _match_loose(answers: dict[str, list[Passage]], loose: list[Passage], survey: Survey) -> None:
    """Moves a passage from `loose` to `answers` where only one exercise can be meant."""
    titles = survey.handout.written
    for exercise in answers:
        for passage in [] if answers[exercise] else _long_enough(loose, PHRASE_WORDS):
            start = passage.text[:200].partition("\n")[0].casefold()
            named = [each for each, title in titles.items() if title.casefold() in start]
            if named == [exercise] and len(passage.text) > 2 * len(titles[exercise]):
                answers[exercise].append(passage)
                loose.remove(passage)
                break
    vanished = [each for each in answers if not answers[each] and each not in survey.stubs]
    strays = _long_enough(loose, PHRASE_WORDS)
    if len(vanished) == len(strays) == 1 and (vanished[0] in survey.asked or len(titles) == 1):
        answers[vanished[0]] = strays
        loose.remove(strays[0])


def _suspects(
    exercise: str, answers: dict[str, list[Passage]], loose: list[Passage], survey: Survey
) -> list[Passage]:
    """Passages that could be the answer to an exercise under which nothing stands."""
    rewritten = [each for each in loose if each.place == "rewritten" and each.exercise == exercise]
    if exercise in survey.stubs:
        return _long_enough(loose, ESSAY_WORDS) + rewritten
    crowded = [each for each in answers.values() if len({part.cell.number for part in each}) > 1]
    misplaced = [each for answer in crowded for each in answer if each.place != "own"]
    return _long_enough(loose, PHRASE_WORDS) + rewritten + misplaced


def _long_enough(passages: list[Passage], words: int) -> list[Passage]:
    """Those that the student added and that hold a picture, or so many words outside headings."""

    def length(passage: Passage) -> int:
        lines = passage.text.split("\n")
        return sum(len(WORD.findall(line)) for line in lines if not line.startswith("#"))

    added = (each for each in passages if each.place == "new")
    return [each for each in added if length(each) >= words or "![" in each.text]


def _places(passages: list[Passage]) -> str:
    numbers = sorted({passage.cell.number for passage in passages})
    listed = listing([str(number) for number in numbers])
    return f"cell {listed}" if len(numbers) == 1 else f"cells {listed}"
