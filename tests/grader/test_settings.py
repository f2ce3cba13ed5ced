import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.errors import UserError
from grader.sandbox.limits import Limits
from grader.settings import Settings, read_settings
from tests.grader.lms.office import ASSIGNMENT, office

__all__ = ["office"]

TEMPLATE = (Path(__file__).parents[2] / "course" / "course.toml").read_text()


def read(office, text):
    office.file("course.toml", text)
    return read_settings(office.course)


def test_the_template_sets_nothing_and_its_examples_work(office):
    assert read(office, TEMPLATE) == Settings()
    for name in re.findall(r"^# (ps\d\S+) =", TEMPLATE, re.MULTILINE):
        office.file(f"source/{name}/{name}.ipynb", "")
    settings = read(office, re.sub(r'^# (\[|[\w-]+ = |")', r"\1", TEMPLATE, flags=re.MULTILINE))
    assert settings.limits == Limits()
    assert settings.late.percent_per_day == 10
    assert len(settings.schedule("ps1-elastic-net").extensions) == 2
    assert settings.tls.ca_file == office.course.root / "tls/ca.pem"


@pytest.mark.parametrize(
    "due",
    [
        '"2027-02-15 23:59:59"',
        "2027-02-15T23:59:59",
        "2027-02-15",
        "2027-02-16T04:59:59Z",
        '"15/02/2027"',
        '"2/15/2027 11:59:59 pm"',
        '"15 February 2027"',
        '"Feb 15, 2027 8:59:59 PM PST"',
    ],
)
def test_spellings_of_one_deadline(office, due):
    text = f'Timezone = "america/new york"\r\n[due]\r\nps1 = {due}'.encode("utf-16")
    expected = datetime(2027, 2, 16, 4, 59, 59, tzinfo=UTC)
    assert read(office, text).schedule(ASSIGNMENT).due == expected


def test_an_extension_in_days_follows_the_clocks(office):
    office.configure('[due]\nps1 = "2027-03-13 23:59"\n[extensions.ps1]\nj.doe = "1 day"')
    assert read_settings(office.course).schedule(ASSIGNMENT).extensions == {
        "j.doe": datetime(2027, 3, 15, 3, 59, tzinfo=UTC)
    }


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[limts]", "Did you mean `limits`"),
        ("[late]\npercent_per_dy = 1", "Did you mean `percent_per_day`"),
        ("memory_mb = 5", r"belongs under \[limits\]"),
        ('[late]\ntimezone = "UTC"', "belongs at the top"),
        ("[late]\npercent_per_day = 0.1", "Write 10"),
        ("[late]\nmax_percent = 101", "from 0 to 100"),
        ("[limits]\nfiles = true", "must be a number"),
        ("[limits]\nfiles = 1.5", "whole number"),
        ("[limits]\ndisk_mb = nan", "must be a number"),
        ('timezone = "Berlin"', "Europe/Berlin"),
        ('due = "2027-02-05"', "must be a section"),
        ('[due]\nps9 = "2027-02-05"', ASSIGNMENT),
        ('[due]\nps1 = "05/02/2027"', "day or the month"),
        ('[due]\nps1 = "5 February"', "not a full date"),
        ('[due]\nps1 = "5 Feb 2027 18.30"', "time of day"),
        ("[due]\nps1 = 2027-02-05 23:59 pm", "straight quotes"),
        ("[due]\nps1 = 2027-02-05\n[extensions.ps1]\na = 2026-02-07", "before the due date"),
        ("[extensions.ps1]\na = 2", "counted from the due date"),
        ('[sandbox]\npackages = ["scikit-learn"]', "as they are imported"),
        ("version = 2", "Upgrade"),
    ],
)
def test_what_is_not_understood_is_refused(office, text, told):
    with pytest.raises(UserError, match=told):
        read(office, text)
