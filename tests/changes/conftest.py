import pytest

SHOP = (
    "# Shop",
    "## Accounts",
    "- Lock an account after 5 failed logins.",
    "- Customers can reset their password.",
    "## Reviews",
    "- Customers can review a product.",
    "## Out of scope",
    "- Gift cards.",
)


@pytest.fixture
def shop(server):
    """Designed, with its first change still a draft."""
    project = server.project(*SHOP)
    project.accept()
    return project
