"""Large content that the browser fetches once, so that it need not travel with every rerun."""

import json
import secrets
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_PARCELS: "WeakValueDictionary[str, Parcel]" = WeakValueDictionary()
# Compressing would take longer than sending, and a shared computer should keep no copy of a user's rows.
_HEADERS = {"Content-Encoding": "identity", "Cache-Control": "no-store"}


class Parcel:
    """JSON at an address that cannot be guessed, for as long as a session holds on to it."""

    def __init__(self, content: Any) -> None:
        token = secrets.token_urlsafe()
        self.body, self.address = json.dumps(content).encode(), f"parcel/{token}"
        _PARCELS[token] = self


async def _deliver(request: Request) -> Response:
    parcel = _PARCELS.get(request.path_params["token"])
    return Response(parcel.body, 200, _HEADERS, "application/json") if parcel else Response(status_code=404)


ROUTE = Route("/{base:path}parcel/{token}", _deliver)  # Streamlit does not put its `baseUrlPath` before our routes
