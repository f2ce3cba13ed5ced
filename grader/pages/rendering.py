"""Fills in the templates. Every value is escaped unless `markup` has made it safe."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.lms.sheets import show_number
from grader.pages.code import highlighted
from grader.pages.markup import inline_markdown, markdown, mathematics, message
from grader.wording import counted, listing


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def percent(part: float, whole: float = 1) -> str:
    return f"{100 * part / whole:.0f}%" if whole else "0%"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("grader.pages"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {
        "counted": counted,
        "highlighted": highlighted,
        "inline": cache(inline_markdown),
        "listing": listing,
        "markdown": markdown,
        "mathematics": mathematics,
        "message": message,
        "number": show_number,
        "percent": percent,
    }
    return environment
