import pytest
from playwright.async_api import expect

from tests.support.browser import chromium, new_page


@pytest.fixture(scope="session")
async def browser():
    expect.set_options(timeout=30_000)
    async with chromium() as started:
        yield started


@pytest.fixture
async def page(browser):
    async with new_page(browser, requests_may_fail=True) as opened:
        yield opened
