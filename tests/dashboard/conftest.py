import pytest

from tests.support.browser import browser, new_page  # noqa: F401


@pytest.fixture
async def page(browser):  # noqa: F811
    async with new_page(browser, requests_may_fail=True) as opened:
        yield opened
