import pytest

from waygrid import WaygridError
from waygrid.formats import site_table

SITES = "name,x,y\nden,1,2\nwell,3,1\n"


@pytest.mark.parametrize("total", ["Total,4,3", "TOTAL:,,", "Grand total,,3\n,,", "Sum,4.0,3.0"])
def test_a_row_of_totals_is_left_out(write, total):
    table = site_table.read(write("a.csv", SITES + total))
    assert (table.points, table.columns["name"]) == ([(1, 2), (3, 1)], ["den", "well"])


def test_a_last_row_called_total_that_is_no_sum_is_named(write):
    with pytest.raises(WaygridError, match="line 4 may be a row of totals, 'Total,2,2'"):
        site_table.read(write("a.csv", SITES + "Total,2,2"))


@pytest.mark.parametrize("rows", ["Total,4,3\nshed,0,0", "shed,4,3"])
def test_a_site_may_be_called_total_or_lie_at_the_sum(write, rows):
    assert site_table.read(write("a.csv", SITES + rows)).points[2] == (4, 3)
