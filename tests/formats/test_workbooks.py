"""Cells that a spreadsheet has changed, and workbooks with more in them than shows."""

import datetime

import openpyxl
import pytest

import subreg
from subreg import InputError


def book(rows, far=None, **other_sheets):
    """`other_sheets` maps a sheet's name to its state."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for place, value in (far or {}).items():
        workbook.active[place] = value
    for name, state in other_sheets.items():
        sheet = workbook.create_sheet(name, 0)
        sheet.append(["zzz"])
        sheet.sheet_state = state
    workbook.active = len(other_sheets)
    workbook.save("w.xlsx")
    return "w.xlsx"


def words(path, **options):
    return ["".join(item.symbols) for item in subreg.read(path, **options)]


@pytest.fixture(params=[{}, {"Z200000": " "}], ids=["compact", "sprawling"])
def far(request, write):
    """Each of the two libraries reads one of these."""
    return request.param


@pytest.mark.parametrize(
    ("value", "named"),
    [
        (True, "the truth value TRUE"),
        (datetime.date(2020, 3, 1), "the date or time 2020-03-01"),
        (datetime.time(1, 30), "the date or time 01:30"),
        (1.0101e23, r"the rounded number 1\.0101e\+23"),
    ],
)
def test_a_word_that_the_spreadsheet_converted(far, value, named):
    path = book([["kata", "x"], [value, "y"], ["taka", "z"], ["aka", "w"]], far)
    with pytest.raises(InputError, match=f"w.xlsx:2: in column 1, .* {named}.* Format the column"):
        words(path, column=1)
    assert words(path, column=2) == ["x", "y", "z", "w"]


def test_numbers_among_the_words_are_noted(far, caplog):
    assert words(book([["0101", 5], [11, 6]], far), column=1, count_column=2) == ["0101", "11"]
    (note,) = [text for text in caplog.messages if "`0011`" in text]
    assert "column 1 has 1 number, the first in row 2" in note


def test_truth_values_are_labels(far):
    path = book([[], [None, "abab", True], [None, "abba", False]], far)
    model = subreg.learn(path, "sl", label_column=3)
    assert (model.accepts("abab"), model.accepts("abba")) == (True, False)
    assert [item.line for item in subreg.read(path, column=2)] == [2, 3]


@pytest.mark.parametrize(("cell", "cause"), [("=A1&A1", "a formula"), ("#NAME?", "an error")])
def test_a_cell_without_a_value_is_noted(far, caplog, cell, cause):
    assert words(book([["kata"], [cell], ["taka"]], far)) == ["kata", "taka"]
    assert f"took 1 cell as empty, the first in row 2, for {cause}" in caplog.text


@pytest.mark.parametrize("error", ["#NAME?", "#N/A", "#DIV/0!", "#WERT!", "Err:502"])
@pytest.mark.parametrize(("row", "column"), [("{}\n", 1), ("{},x\n", 1), ("x,{}\n", 2)])
def test_error_values_in_text_are_no_words(write, caplog, error, row, column):
    write("w.csv", "".join(map(row.format, ["kata", error, "taka"])))
    assert words("w.csv", column=column) == ["kata", "taka"]
    assert "skipped 1 row with a spreadsheet's error, such as #NAME?, the first on line 2" in (
        caplog.text
    )


@pytest.mark.parametrize("place", ["Z1048576", "XFD9000", "DA90000"])
def test_a_far_cell_takes_no_room(write, monkeypatch, place):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    assert words(book([["kata"], ["taka"]], {place: " "})) == ["kata", "taka"]


def test_a_far_word_keeps_its_row(write):
    path = book([["kata"], ["taka"]], {"A200000": "aka", "Z200000": "remark"})
    assert [item.line for item in subreg.read(path, column=1)] == [1, 2, 200_000]


@pytest.mark.parametrize("state", ["veryHidden", "hidden"])
def test_hidden_sheets_are_passed_over(far, caplog, state):
    path = book([["kata"]], far, settings=state)
    assert (words(path), words(path, sheet="settings")) == (["kata"], ["zzz"])
    assert "skipped the hidden sheet `settings`" in caplog.text
    with pytest.raises(InputError, match=r"the sheets verbs, Sheet\. "):
        words(book([["kata"]], far, settings=state, verbs="visible"))


def test_a_feature_table_beside_a_hidden_sheet(write):
    table = book([[None, "voice"], ["k", "-"], ["a", "+"]], addin="veryHidden")
    assert subreg.learn(["ka"], "robust", features=table).features.values["+voice"] == {"a"}
