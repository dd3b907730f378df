"""A name that the output's encoding cannot hold is escaped."""

import pytest
from click.testing import CliRunner

from waygrid.cli import main


@pytest.mark.parametrize(
    ("command", "exit_code"),
    [
        ("network map.txt sites.csv", 0),
        ("allocate map.txt sites.csv", 0),
        ("route map.txt --out Győr.csv", 0),
        ("route Győr.missing", 2),
    ],
)
def test_a_name_outside_the_encoding(write, tmp_path, monkeypatch, command, exit_code):
    write("map.txt", "S..G")
    write("sites.csv", "name,x,y\nGyőr,0,0\nPécs,3,0\n")
    monkeypatch.chdir(tmp_path)
    result = CliRunner("cp1252").invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == exit_code
    assert "Gy\\u0151r" in result.output
