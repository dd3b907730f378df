"""Scenarios of the MAPF benchmarks, some of which give their map's size as 0 0."""

import pytest

import waygrid as wg
from waygrid.formats import scenario

ROWS = "version 1\n0\thall.map\t0\t0\t0\t0\t2\t0\t2\n0\thall.map\t{size}\t2\t1\t0\t1\t2\n"


@pytest.mark.parametrize(("size", "read_as"), [("0\t0", None), ("3\t2", (3, 2))])
def test_a_size_of_0_0_is_no_size(waygrid, write, size, read_as):
    path = write("hall.scen", ROWS.format(size=size))
    assert [row[1:] for row in scenario.read(path)] == [
        (None, (0, 0), (2, 0), 2),
        (read_as, (2, 1), (0, 1), 2),
    ]
    hall = write("hall.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n")
    for command in ("check", "crowd"):
        result = waygrid(command, hall, path)
        assert result.exit_code == 0, result.output


def test_a_row_that_has_lost_two_fields_is_still_refused(write):
    with pytest.raises(wg.WaygridError, match="lines 2 and 3 differ"):
        scenario.read(write("hall.scen", ROWS.format(size="")))
