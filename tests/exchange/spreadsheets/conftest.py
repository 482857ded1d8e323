import openpyxl
import pytest

import rpglab


@pytest.fixture
def written(tmp_path):
    """Writes text, bytes, or sheets by title as a workbook."""

    def write(content, file="knight.csv"):
        path = tmp_path / file
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path := path.with_suffix(".xlsx"))
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def imported(written):
    return lambda content, file="knight.csv", **options: rpglab.import_table(
        written(content, file), **options
    )
