"""What is stored: run folders, `micro`'s results and the checker's matrix.

Nothing else passes from measuring to analysis.
"""

from specmonkey.records.run import (
    SHORTEST_MS,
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
from specmonkey.records.values import EngineIdentity, Interval

__all__ = [
    "SHORTEST_MS",
    "EngineIdentity",
    "Failure",
    "Interval",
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
