"""Students' images as `data:` addresses, if they are what they claim to be and of a sane size."""

import base64
import io
import re
import warnings
from xml.etree import ElementTree

MOST_BYTES = 10_000_000
MOST_PIXELS = 50_000_000

_SHAPES = re.compile(
    r"\{http://www.w3.org/2000/svg\}(svg|g|defs|use|path|rect|circle|ellipse|line|polyline|polygon|"
    r"text|tspan|title|desc|style|clipPath|marker|linearGradient|radialGradient|stop|image)"
)
_FETCHES = re.compile(r"url\((?!#)|image-set|@|\\", re.IGNORECASE)


def image_address(saved: str) -> str | None:
    """`saved` is base64, or the text of an SVG."""
    try:
        data = saved.encode() if saved.startswith("<") else base64.b64decode(saved)
    except ValueError:
        return None
    if len(data) > MOST_BYTES:
        return None
    if data.lstrip().startswith(b"<"):
        data = re.sub(rb"(?s)\A(.{0,999})<metadata>.{0,4999}?</metadata>", rb"\1", data)
        kind = "svg+xml" if _is_plain_drawing(data) else None
    else:
        kind = _raster_kind(data)
    return kind and f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _raster_kind(data: bytes) -> str | None:
    """Only the header is read."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
    except Exception:  # each format has errors of its own
        return None
    kind = str(image.format).lower().replace("mpo", "jpeg")  # a phone's JPEG
    return kind if image.width * image.height <= MOST_PIXELS else None


def _is_plain_drawing(data: bytes) -> bool:
    """An SVG of shapes alone, as matplotlib's are, is inert even when it is opened in a tab."""
    if re.search(rb"\x00|<!ENTITY|<!ATTLIST|<\?(?!xml )", data):
        return False
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
    elements = list(root.iter())
    paths = {f"#{each.get('id')}" for each in elements if each.tag.endswith("}path")}
    return all(_is_shape(each, paths) for each in elements)


def _is_shape(element: ElementTree.Element, paths: set[str]) -> bool:
    links = [value.strip() for name, value in element.items() if name.endswith("href")]
    styles = [*element.attrib.values(), *(element.itertext() if "}style" in element.tag else ())]
    return (
        bool(_SHAPES.fullmatch(element.tag))
        and not any(name.lower().startswith("on") for name in element.attrib)
        and all(link in paths or link.startswith("data:image/png;") for link in links)
        and not any(map(_FETCHES.search, styles))
    )
