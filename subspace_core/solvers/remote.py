"""A Dask cluster as joblib's backend. Dask is an extra, so this module is imported only once one is named."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from distributed import Client, WorkerPlugin
from joblib import parallel_config

_delivered: dict[str, Any] = {}  # on a worker


@dataclass(frozen=True)
class Receipt:
    name: str

    def collect(self) -> Any:
        return _delivered[self.name]


class _Delivery(WorkerPlugin):
    """Reaches each worker once, also one that joins later. Scattered data would be lost with a worker that dies."""

    def __init__(self, name: str, shared: Any) -> None:
        self.name, self.shared = name, shared

    def setup(self, worker: Any) -> None:
        _delivered[self.name] = self.shared

    def teardown(self, worker: Any) -> None:
        _delivered.pop(self.name, None)


@contextmanager
def delivered(client: Client, shared: Any) -> Iterator[Receipt]:
    """Send `shared` to every worker, and have joblib on this thread use them."""
    name = f"subspace-{uuid.uuid4().hex}"
    client.register_plugin(_Delivery(name, shared), name)
    try:
        with parallel_config("dask", client=client):
            yield Receipt(name)
    finally:
        client.unregister_worker_plugin(name)
