from autograder.course.declarations import Plot, Series
from autograder.reports.plots import drawing


def test_only_a_line_that_leaves_the_picture_gets_a_note():
    def notes(end):
        series = [Series("yours", [0, 1], [0, end], "yours"), Series("", [0, 1], [0, 1], "right")]
        return drawing(Plot("", "", "", series)).notes

    assert notes(2) == []
    assert notes(-500) == ["“yours” is off this scale: it reaches −500."]
