"""Keeps the pictures in a student's Markdown, as data URIs, so that a marker sees them."""

import base64
import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote
from zlib import crc32

from grader.submissions import limits

# No SVG, which can hold a script.
TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
DATA_URI = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]++")
PICTURE = re.compile(
    r"!\[[^\[\]\n]{0,300}+\]\(<?(?P<link>(?:[^()<>\"\n]|\(\d+\)){1,300}+)>?(?:\"[^\"\n]{0,300}+\")?\)"
    r"|<img\s[^<>]{0,300}?src=[\"'](?P<source>[^\"'<>]{1,300}+)[\"'][^<>]{0,300}+>"
)


def lift_pictures(markdown: str) -> tuple[str, dict[str, str]]:
    """Swaps inline pictures, as Colab pastes them, for short links, and gives what those mean."""
    pictures = {}

    def lift(match: re.Match[str]) -> str:
        link = f"attachment:{crc32(match[0].encode()):08x}"
        pictures[link] = match[0]
        return link

    return DATA_URI.sub(lift, markdown), pictures


def attached_pictures(attachments: Any) -> dict[str, str]:
    """The pictures of a cell's `attachments`, as Jupyter pastes them."""
    pictures = {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for media_type, data in bundle.items() if isinstance(bundle, dict) else ():
            parts = data if isinstance(data, list) else [data]
            encoded = "".join(part for part in parts if isinstance(part, str))
            uri = f"data:{media_type};base64,{''.join(encoded.split())}"
            if DATA_URI.fullmatch(uri):
                pictures[f"attachment:{name}"] = uri
    return pictures


class Album:
    """Puts the pictures into one submission's Markdown, up to the limit for all of them."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.room = limits.PICTURE_BYTES
        self.overflowed = False

    def embed(self, markdown: str, pictures: dict[str, str]) -> str:
        return PICTURE.sub(lambda match: self._embedded(match, pictures), markdown)

    def _embedded(self, match: re.Match[str], pictures: dict[str, str]) -> str:
        link = (match["link"] or match["source"]).strip()
        path = unquote(link).removeprefix("./")
        uri = pictures.get(link) or pictures.get(path)
        media_type = TYPES.get(PurePosixPath(path).suffix.lower())
        if uri is None and not (media_type and path in self.files):
            return match[0]
        size = len(uri) * 3 // 4 if uri else len(self.files[path])
        if size > self.room:
            self.overflowed = True
            return "(A picture here is too large to show. It is in the submitted file.)"
        self.room -= size
        uri = uri or f"data:{media_type};base64,{base64.b64encode(self.files[path]).decode()}"
        return f"![picture]({uri})"
