import base64
import io
import json

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from autograder.loading.listing import read_listing
from autograder.loading.outputs import as_marked
from autograder.reports.markup import written

SVG = '<svg xmlns="http://www.w3.org/2000/svg"{}>{}</svg>'
PIECES = r"""$ $$ \( \) ` ``` ** { } \text{ \href{//a.example} \style{color:red} \color{" \class{x}
    <script> </math> <img/src=//a.example> ![](//a.example) [a](javascript:b) &lt;b&gt; " x
    \unicode{3C} \hspace{9999em} \begin{align} \end{align}"""


def png(size=(2, 2)):
    Image.new("1", size).save(data := io.BytesIO(), "PNG")
    return base64.b64encode(data.getvalue()).decode()


def page(*cells):
    data = json.dumps({"cells": list(cells)}).encode()
    text = "\n\n".join(map(as_marked, read_listing("a.ipynb", data).cells))
    return BeautifulSoup(written(text, {"a.ipynb": data}), "html.parser")


def drawing(kind, saved):
    outputs = [{"data": {kind: saved, "text/plain": "<Figure>"}}]
    return {"cell_type": "code", "source": "plot()", "outputs": outputs}


def test_saved_and_pasted_images_are_shown():
    pasted = (
        f"![a](attachment:a.png) <img src='attachment:a.png'> ![b](data:image/png;base64,{png()})"
    )
    attachments = {"a.png": {"image/png": png()}}
    shown = page(
        {"cell_type": "markdown", "source": pasted, "attachments": attachments},
        drawing("image/png", [png(), "\n"]),
    )
    assert [image["src"] for image in shown("img")] == [f"data:image/png;base64,{png()}"] * 4


def test_a_plot_that_matplotlib_saved_as_svg_is_shown():
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots().plot([1, 2], "o-")
    figure.savefig(text := io.StringIO(), format="svg")
    assert page(drawing("image/svg+xml", text.getvalue())).img


@pytest.mark.parametrize(
    "saved",
    [
        SVG.format("", "<script>alert(1)</script>"),
        SVG.format(' onload="alert(1)"', ""),
        SVG.format("", '<image href="//a.example/b.png"/>'),
        SVG.format("", "<style>@import '//a.example';</style>"),
        SVG.format("", '<g id="a"><use href="#a"/></g>'),
        '<!DOCTYPE svg [<!ENTITY a "b">]>' + SVG.format("", "&a;"),
        base64.b64encode(SVG.format("", "<script/>").encode()).decode(),
        base64.b64encode(b"<html>").decode(),
        '" onerror="alert(1)',
        pytest.param(png((8000, 8000)), id="huge"),
    ],
)
def test_what_is_no_plain_image_is_not_shown(saved):
    shown = page(drawing("image/png", saved))
    assert not shown.img
    assert "can't be shown" in shown.text


@pytest.mark.parametrize(
    "typed", [r"$a<b$", r"\(x^2\)", "$$\n\\frac12\n$$", r"\begin{aligned}a&=b\\c&=d\end{aligned}"]
)
def test_mathematics_is_set(typed):
    shown = BeautifulSoup(written(f"So {typed}."), "html.parser")
    assert len(shown("math")) == 1
    assert not {"$", "\\", "&"} & set(shown.text)


@pytest.mark.parametrize(
    "typed",
    ["It costs $5 or $6.", "w*x + b*y, x**2 + y**2", "<b>a</b>", "$a^$", r"$\def\a{\a\a}\a$"],
)
def test_all_else_stays_as_typed(typed):
    assert BeautifulSoup(written(typed), "html.parser").text == typed


@given(st.lists(st.sampled_from(PIECES.split())).map("".join), st.sampled_from(["{}", "${}$"]))
def test_no_text_runs_or_fetches_anything(text, layout):
    for element in BeautifulSoup(written(layout.format(text)), "html.parser").div(True):
        assert element.name[0] == "m" or element.name in ("b", "code", "pre", "samp", "span")
        assert not {"href", "src", "style", "class"} & set(element.attrs)
        assert "9999" not in str(element.attrs)
