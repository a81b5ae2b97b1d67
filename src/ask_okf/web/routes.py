"""The reader's routes."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from ..tools.tool import Setting
from ..tools.toolbox import Toolbox


def routes(toolbox: Toolbox, setting_for: Callable[[Request], Setting]) -> list[Route]:
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("home.html")

    def home(request: Request) -> HTMLResponse:
        store = setting_for(request).store
        page = template.render(snapshots=[store.served(name) for name in store.served_bundles()])
        return HTMLResponse(page, headers={"Content-Security-Policy": "default-src 'none'"})

    return [Route("/", home)]
