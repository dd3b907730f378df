import sys

import pytest

import waygrid as wg

ASC = "ncols 2\nnrows 1\nxllcorner 1000\nyllcorner 1000\ncellsize 10\n2 3\n"


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
@pytest.mark.parametrize(
    ("name", "text", "option"),
    [
        ("b.asc", ASC, "friction"),
        ("b.csv", "2,5\n3,5\n", "costs"),
        ("a.asc.aux.xml", "<PAMDataset/>", None),
    ],
)
def test_a_link_out_of_the_folder_is_refused_by_every_reader(tmp_path, write, name, text, option):
    (folder := tmp_path / "upload").mkdir()
    (folder / name).symlink_to(write(name, text))
    path, options = write("upload/a.asc", ASC), {option: folder / name} if option else {}
    assert wg.load(path, **options).width == 2
    with pytest.raises(wg.WaygridError, match=f"{name} is a link to another folder"):
        wg.load(path, companions=folder, **options)
