import gzip
import zipfile

import openpyxl
import pytest

from rinktrack.analytics.readers import inputs
from rinktrack.analytics.readers.reading import read_paths
from rinktrack.core.rink import NHL

TEXT = "date,time_s,x_m,y_m,role,team,player_id\n2024-10-25,0.5,1,2,skater,Kärpät,7\n"


def read(path, data=None):
    if data is not None:
        path.write_bytes(data)
    (found,) = read_paths([path], NHL)
    return str(found) if isinstance(found, Exception) else [t.rows() for t in found.values()]


def test_a_workbook_and_a_serial_date_give_the_same_game(tmp_path):
    book = openpyxl.Workbook()
    for line in TEXT.replace("2024-10-25", "45590").splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == read(tmp_path / "a.csv", TEXT.encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode("cp1252"), "not UTF-8"),
        (TEXT.replace("role", "roles").encode(), "should 'roles' be 'role'"),
        (TEXT.replace("2024-10-25", "3/4/2024").encode(), "day or its month first"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, data, message):
    assert message in read(tmp_path / "a.csv", data)


def test_an_archive_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "ALWAYS_UNPACKED_BYTES", 0)
    assert "300 times its size" in read(tmp_path / "a.csv.gz", gzip.compress(bytes(10**7)))
    with zipfile.ZipFile(tmp_path / "many.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(10):
            archive.writestr(f"{number}.bin", bytes(10**6))
    assert "300 times its size" in read(tmp_path / "many.zip")
