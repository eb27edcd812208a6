"""What is stored: run folders, `micro`'s results, and the checker's matrix and findings.

Nothing else passes from measuring to analysis.
"""

from specmonkey.records.run import SHORTEST_MS as SHORTEST_MS
from specmonkey.records.run import Failure as Failure
from specmonkey.records.run import Job as Job
from specmonkey.records.run import Manifest as Manifest
from specmonkey.records.run import Measurement as Measurement
from specmonkey.records.run import Profile as Profile
from specmonkey.records.run import Run as Run
from specmonkey.records.run import Sample as Sample
from specmonkey.records.run import Schedule as Schedule
from specmonkey.records.run import Tier as Tier
from specmonkey.records.run import Venue as Venue
from specmonkey.records.run import WorkloadIdentity as WorkloadIdentity
from specmonkey.records.store import load_run as load_run
from specmonkey.records.values import EngineIdentity as EngineIdentity
from specmonkey.records.values import Interval as Interval
