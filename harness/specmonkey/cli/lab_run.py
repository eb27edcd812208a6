"""`specmonkey lab run`, and the commands that make up a cluster for it.

Whatever needs the optional extra is imported inside them, since the rest of `lab` works without it.
"""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from specmonkey.cli import terminal
from specmonkey.cli.measure_options import (
    MeasureCommand,
    MeasureOptions,
    option,
    takes_measure_options,
)
from specmonkey.cli.options import epilog, parse_duration
from specmonkey.cli.progress import ProgressLines, say
from specmonkey.errors import UserError
from specmonkey.lab.folder import LabFolder, LabRequest, load_lab_request, write_reports
from specmonkey.lab.transport import require_extra
from specmonkey.lab.transport.options import (
    DEFAULT_PORT,
    MAX_HOSTS,
    ClusterOptions,
    choose_cluster,
    parse_address,
)
from specmonkey.measure import pacing
from specmonkey.records import load_run

app = typer.Typer()

_WHERE = "Where"
_EXAMPLES = epilog(
    "lab run octane os --quick",
    "lab run octane os --hosts zen3,me@icelake:2222 --budget 30m",
    "lab run octane --scheduler tls://192.0.2.1:8786 --certs lab-certs --expect 4",
)

Certs = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder from `lab certs`.")]


@app.command(cls=MeasureCommand, epilog=_EXAMPLES)
@takes_measure_options
def run(
    given: MeasureOptions,
    hosts: Annotated[
        list[str] | None, option(_WHERE, "Reach these over SSH, each as USER@HOST:PORT or less.")
    ] = None,
    host_file: Annotated[Path | None, option(_WHERE, "The same, one on each line.")] = None,
    ssh_config: Annotated[Path | None, option(_WHERE, "In place of ~/.ssh/config.")] = None,
    remote_program: Annotated[
        str | None, option(_WHERE, "How a host's shell starts us. Default: specmonkey.")
    ] = None,
    scheduler: Annotated[str | None, option(_WHERE, "Use the workers at this address.")] = None,
    certs: Annotated[Path | None, option(_WHERE, "For --scheduler: from `lab certs`.")] = None,
    expect: Annotated[
        int | None,
        option(_WHERE, "For --scheduler: how many hosts to wait for.", min=1, max=MAX_HOSTS),
    ] = None,
    wait: Annotated[
        str | None, option(_WHERE, "How long a host is waited for. Default: 2m.")
    ] = None,
    stand_ins: Annotated[
        bool | None,
        option(
            _WHERE,
            "Whether a like host finishes for a lost one, as by default.",
            "--stand-ins/--no-stand-ins",
        ),
    ] = None,
) -> None:
    """Run one plan on many hosts, and compare them. The default is this machine alone."""
    folder = given.folder()
    earlier = None
    if given.resume:
        given.check_resumable()
        earlier = load_lab_request(folder)
        if not earlier:
            say(f"{folder} is finished, so nothing more is measured.")
            runs = LabFolder(folder).name_folders()
            _present(folder, runs, given.as_json)
            raise typer.Exit(0 if _each_has_a_test(runs) else 1)
    request = given.with_limits(earlier.request) if earlier else given.new_request()
    site = choose_cluster(
        earlier.site if earlier else ClusterOptions(),
        hosts=hosts or [],
        host_file=host_file,
        ssh_config=ssh_config and ssh_config.expanduser().absolute(),
        remote_program=remote_program,
        scheduler=scheduler,
        certs=certs and certs.expanduser().absolute(),
        expect=expect,
        wait=None if wait is None else parse_duration(wait, "--wait"),
        stand_ins=stand_ins,
    )
    _run(LabRequest(request=request, site=site), folder, given)


def _run(asked: LabRequest, folder: Path, given: MeasureOptions) -> None:
    require_extra()
    from specmonkey.lab.run import run_lab

    go_on = f"specmonkey lab run --resume {shlex.quote(str(folder))}"
    progress = ProgressLines(asked.request.limits)
    try:
        result = run_lab(asked, folder, progress, resume=bool(given.resume))
    except (KeyboardInterrupt, OSError, UserError):
        if progress.started:
            say(f"Stopped. The samples are safe. To go on: {go_on}")
        raise
    _present(folder, result.folders, given.as_json)
    for name, reason in result.troubles.items():
        say(f"Unfinished: {name}: {reason}")
    if result.troubles:
        say(f"To go on: {go_on}")
    elif not result.finished:
        say(f"The budget ended inside a round. To go on: {go_on} --budget TIME")
    if result.troubles or not _each_has_a_test(result.folders):
        raise typer.Exit(1)


def _each_has_a_test(runs: Sequence[Path]) -> bool:
    return all(pacing.standings(load_run(each)) for each in runs)


def _present(folder: Path, hosts: list[Path], as_json: bool) -> None:
    from specmonkey.report.compare import compose
    from specmonkey.report.writer import PAGE

    comparison = write_reports(folder, hosts)
    json = comparison.model_dump_json(indent=2) if as_json else None
    terminal.show_report(compose(comparison), folder / PAGE, json)
    for part in LabFolder(folder).parts:
        if by := ", ".join(dict.fromkeys(each.by for each in part.borrowed)):
            say(f"{part.label} was lost, and {len(part.borrowed)} of its rounds ran on {by}.")


@app.command("certs")
def make_certs(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
) -> None:
    """Make the certificate and key that a scheduler, its workers and `lab run` share."""
    require_extra()
    from specmonkey.lab.transport import certificates

    certificates.save_credentials(certificates.make_credentials(), folder.expanduser())
    typer.echo(
        f"Wrote {folder}, valid for {certificates.VALID_DAYS} days. "
        "Copy it to each host with `scp -rp`.\n"
        "Whoever has it can run code on every host of the lab."
    )


@app.command("scheduler")
def serve_scheduler(
    address: Annotated[
        str, typer.Argument(help="Where to listen, such as tls://0.0.0.0:8786.")
    ] = f"127.0.0.1:{DEFAULT_PORT}",
    certs: Certs = None,
) -> None:
    """Be the scheduler that workers join, until stopped."""
    listen = parse_address(address, certified=certs is not None)
    require_extra()
    from specmonkey.lab.transport import nodes

    nodes.run_quietly(nodes.serve_scheduler(listen, certs, say))


@app.command()
def worker(
    scheduler: Annotated[str, typer.Argument(help="Its address, such as tls://192.0.2.1:8786.")],
    certs: Certs = None,
    name: Annotated[
        str | None, typer.Option(help="This host's name in comparisons. Default: its hostname.")
    ] = None,
    port: Annotated[
        int, typer.Option(help="Where the scheduler reaches us; 0 for any.", min=0, max=2**16 - 1)
    ] = 0,
) -> None:
    """Offer this host to a scheduler, until stopped."""
    address = parse_address(scheduler, certified=certs is not None)
    require_extra()
    from specmonkey.lab.transport import nodes

    nodes.run_quietly(nodes.keep_working(address, certs, name and name.strip(), port, say))


@app.command(hidden=True)
def launched_worker() -> None:
    """The worker that `lab run` starts, here or over SSH."""
    require_extra()
    from specmonkey.lab.transport import launchers, nodes

    nodes.run_quietly(launchers.serve_launcher())
