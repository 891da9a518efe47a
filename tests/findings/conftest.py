import pytest

from findings.reports import planted, report


@pytest.fixture(scope="session")
def usual(tmp_path_factory):
    return report(tmp_path_factory.mktemp("usual"), planted())
