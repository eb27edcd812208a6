"""What is sent to a host, and how it is kept there."""

import contextlib
import os

import pytest

from specmonkey.errors import UserError
from specmonkey.lab import parcels
from specmonkey.lab.cargo import Cargo
from specmonkey.measure.request import MeasureRequest


@pytest.fixture(autouse=True)
def own_shelf(tmp_path, monkeypatch):
    monkeypatch.setattr(parcels, "shelf", lambda: tmp_path / "shelf")


def deliver(parcel, damage=b""):
    for offset in range(0, parcel.size, 100):
        parcels.write_chunk(parcel.digest, offset, parcel.read(offset, 100) + damage)
    parcels.unpack(parcel.digest)
    return parcels.shelf() / parcel.digest


def test_a_parcel_is_named_for_its_content_and_arrives_whole_or_not_at_all(tmp_path):
    (program := tmp_path / "program").write_text("one")
    program.chmod(0o700)
    first = parcels.Parcel("first", {"bin/program": program})
    os.utime(program, (0, 0))
    assert parcels.Parcel("again", {"bin/program": program}).digest == first.digest
    program.write_text("two")
    assert parcels.Parcel("changed", {"bin/program": program}).digest != first.digest

    with pytest.raises(ValueError, match="damaged"):
        deliver(first, damage=b"!")
    assert not any(parcels.shelf().iterdir())
    arrived = deliver(first) / "bin/program"
    assert (arrived.read_text(), os.access(arrived, os.X_OK)) == ("one", True)


def test_too_large_a_parcel_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(parcels.MAX_GIB * 2**30 + 1)
    with pytest.raises(UserError, match="larger than"):
        parcels.Parcel("big", {"big": tmp_path / "big"})


@pytest.mark.parametrize(
    ("workload", "sent"),
    [("my app/a.js", ["a.js"]), ("my app/", ["my app/a.js", "my app/lib/data.bin"])],
)
def test_a_script_goes_alone_and_a_folder_without_hidden_files_or_runs(
    tmp_path, shell, workload, sent
):
    for name in ("a.js", "lib/data.bin", ".env", ".git/config", "run/samples.jsonl", "run/b.js"):
        (path := tmp_path / "my app" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    request = MeasureRequest(working_folder=tmp_path, seed=1, workloads=[workload], engines=[shell])
    with contextlib.closing(Cargo(request)) as cargo:
        (order,) = cargo.set_up.jobs
        (parcel,) = [each for each in cargo.parcels if order.workload.startswith(each.digest)]
        folder = deliver(parcel)
    assert sorted(str(p.relative_to(folder)) for p in folder.rglob("*") if p.is_file()) == sent
    assert (parcels.shelf() / order.workload).exists()
