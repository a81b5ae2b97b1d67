"""One request for a page, and how a failure is put to the visitor."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from starlette.responses import Response

from ..errors import AskOkfError, InputError, NotFoundError, PrunedError, ReplayError, WithdrawnError
from ..store.snapshot import Snapshot
from ..tools.tool import Setting
from .templating import CONTENT_POLICY, render

_log = logging.getLogger(__name__)

_HEADERS = {"Content-Security-Policy": CONTENT_POLICY + "; frame-ancestors 'none'"}
_STATUSES = ((InputError, 400), (NotFoundError, 404), (WithdrawnError, 410), (PrunedError, 410), (ReplayError, 409))


@dataclass(frozen=True, slots=True)
class Visit:
    setting: Setting
    path: Mapping[str, str]
    form: Mapping[str, str]
    """Empty unless a form was sent."""

    def field(self, name: str) -> str:
        return self.form.get(name, "").replace("\r\n", "\n").strip()

    def snapshot(self) -> Snapshot:
        """The version that the path or else the form names. Raises NotFoundError or PrunedError."""
        bundle = self.path.get("bundle") or self.field("bundle") or None
        return self.setting.store.served(bundle, self.path.get("version"))

    def bundles(self) -> list[Snapshot]:
        store = self.setting.store
        return [store.served(name) for name in store.served_bundles()]

    def page(self, template: str, *, failure: AskOkfError | None = None, **values: object) -> Response:
        status, problem = explained(failure) if failure else (200, "")
        html = render(template, visit=self, problem=problem, today=datetime.now(UTC).date(), **values)
        return Response(html, status, _HEADERS, "text/html")

    def is_released(self, snapshot: Snapshot) -> bool:
        return self.setting.store.served(snapshot.bundle).version == snapshot.version


Handler = Callable[[Visit], Response]


def explained(error: AskOkfError) -> tuple[int, str]:
    """An HTTP status, and a message that a visitor may see."""
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return status, str(error)
    # The others name the store's files, and only its owner can act on them.
    _log.error("%s: %s", error.code, error)
    return 503, "The stored evidence cannot be read or verified just now. Tell the people who run this service."
