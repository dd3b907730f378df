"""Each command has the flags of its call's options, and passes them on."""

import pytest

COMMANDS = {
    "route": [],
    "any-angle": [],
    "chokepoints": [],
    "corridor": [],
    "field": [],
    "contours": ["--levels", 9],
    "allocate": ["sites.csv"],
    "network": ["sites.csv"],
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "flag",
    [("--avoid", "1,0"), ("--stop-at", "1,0"), ("--penalty", "1,0", "inf"), ("--max-cost", 1)],
    ids=lambda flag: flag[0],
)
def test_a_common_flag_cuts_the_way(command, flag, waygrid, write, tmp_path, monkeypatch):
    write("hall.txt", "S....G")
    write("sites.csv", "name,x,y\na,0,0\nb,5,0\n")
    monkeypatch.chdir(tmp_path)
    plain, cut = (waygrid(command, "hall.txt", *COMMANDS[command], *more) for more in ((), flag))
    assert plain.exit_code == 0
    assert cut.output != plain.output
    assert cut.exit_code == (0 if command in ("field", "contours", "allocate") else 1)
