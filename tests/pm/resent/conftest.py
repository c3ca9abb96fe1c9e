import pytest

from tests.support.offline import OfflineProject


@pytest.fixture(params=["rules", "model"])
def project(request):
    return OfflineProject(request.param)
