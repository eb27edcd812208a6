"""Run folders: the only thing that passes from measuring to analysis."""

from specmonkey.records.model import (
    SHORTEST_MS,
    EngineIdentity,
    Failure,
    Job,
    Manifest,
    Measurement,
    Run,
    Sample,
    Schedule,
    Venue,
    WorkloadIdentity,
)
from specmonkey.records.store import load_run

__all__ = [
    "SHORTEST_MS",
    "EngineIdentity",
    "Failure",
    "Job",
    "Manifest",
    "Measurement",
    "Run",
    "Sample",
    "Schedule",
    "Venue",
    "WorkloadIdentity",
    "load_run",
]
