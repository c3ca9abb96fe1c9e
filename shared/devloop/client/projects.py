"""Which project a caller means."""

from typing import TYPE_CHECKING, Any

from devloop.project.errors import Invalid, NotFound

if TYPE_CHECKING:
    from devloop.client.api import Api

LISTED = 20
NAME_IT = "Name one with --project or DEVLOOP_PROJECT."


async def only_project(api: "Api", how_to_name: str) -> str:
    return only_pid(await api.call("GET", "projects", limit=LISTED), how_to_name)


def only_pid(page: Any, how_to_name: str) -> str:
    """The pid of the company's one project. If it has several, the error lists them and ends in `how_to_name`."""
    match page["items"]:
        case []:
            remedy = "Have a maintainer create one, or check the token and DEVLOOP_COMPANY."
            raise NotFound("This company has no project.", remedy=remedy)
        case [project]:
            return str(project["pid"])
    names = (one["pid"] + (f" ({one['name']})" if one["name"] != one["pid"] else "") for one in page["items"])
    listed = "".join(filter(str.isprintable, ", ".join(names)))
    more = ", and more" if page["next"] else ""
    raise Invalid(f"There are several projects: {listed}{more}.", remedy=how_to_name)
