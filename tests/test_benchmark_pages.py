"""The benchmarks write their results into the docs. Nothing is measured here."""

import shutil
from pathlib import Path

import pytest

from benchmarks import pages, summary
from benchmarks.running import run


@pytest.fixture(autouse=True)
def on_copies_of_the_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "PAGES", [Path(shutil.copy(page, tmp_path)) for page in pages.PAGES])


def texts():
    return [page.read_text("utf-8") for page in pages.PAGES]


def test_the_summaries_agree_with_the_tables():
    assert pages.read("summary") == "\n".join(summary.opening())
    assert pages.read("headline") == "\n".join(summary.headline())


def test_a_summary_follows_a_new_table():
    rows = ["| Map | Moves | Lead |", "| --- | --: | --: |"]
    rows += ["| a | 8 | 2.0x |", "| b | 8 | 8.0x |", "| a | 4 | **150x** |"]
    assert run({"map-fields": lambda: rows, "summary": summary.opening}, publishing=True) == []
    assert "| A whole field on the public maps | 4.0x | 150x |" in pages.read("summary")


@pytest.mark.parametrize("name", ["race", "race-maps", "headline"])
def test_a_part_replaces_its_own_place_and_nothing_else(name):
    mark = f"<!-- {name} -->\n"
    expected = [text.replace(mark + pages.read(name), mark + r"\1 µs") for text in texts()]
    assert expected != texts()
    run({name: lambda: [r"\1 µs"]}, publishing=True)
    assert texts() == expected


def test_without_publishing_it_only_prints(capsys):
    before = texts()
    run({"race": lambda: ["new figures"]}, publishing=False)
    assert "new figures" in capsys.readouterr().out
    assert texts() == before


def test_a_part_that_fails_keeps_its_table_and_the_others_run(capsys):
    def broken():
        yield "half a table"
        raise RuntimeError("a wrong route")

    old = pages.read("race")
    parts = {"race": broken, "unplaced": lambda: ["still printed"], "gis": lambda: ["new"]}
    assert run(parts, publishing=True) == ["race", "unplaced"]
    assert (pages.read("race"), pages.read("gis")) == (old, "new")
    out, err = capsys.readouterr()
    assert "a wrong route" in err
    for words in "race FAILED after", "still printed", "gis took":
        assert words in out
