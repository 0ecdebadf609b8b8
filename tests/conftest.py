import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of public data sets, which is not part of the project."""
    if not os.environ.get("RANKWISE_DATA"):
        pytest.skip("set RANKWISE_DATA to the folder of public data sets")
    return Path(os.environ["RANKWISE_DATA"]).resolve()
