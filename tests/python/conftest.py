import tempfile

import hypothesis
import pytest

import lorikeet

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
hypothesis.settings.load_profile("seeded")
_scratch = tempfile.TemporaryDirectory()
hypothesis.configuration.set_hypothesis_home_dir(_scratch.name)


@pytest.fixture(scope="session")
def cpu() -> lorikeet.Engine:
    return lorikeet.Engine("cpu")


@pytest.fixture(scope="session")
def gpu() -> lorikeet.Engine:
    return lorikeet.Engine("gpu")


@pytest.fixture(scope="session", params=["cpu", "gpu"])
def device(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture(scope="session")
def engine(request: pytest.FixtureRequest, device: str) -> lorikeet.Engine:
    return request.getfixturevalue(device)
