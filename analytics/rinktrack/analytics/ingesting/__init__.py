"""From vendors' files to a games folder."""

from rinktrack.analytics.ingesting.folder import Ingested, ingest

__all__ = ["Ingested", "ingest"]
