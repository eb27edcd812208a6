"""Run folders: the only thing that passes from measuring to analysis."""

from specmonkey.records.model import (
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
