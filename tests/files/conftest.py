import pytest


@pytest.fixture
def file(tmp_path):
    """Saves text or bytes under a name, and gives the path."""

    def save(content, name="table.csv"):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
