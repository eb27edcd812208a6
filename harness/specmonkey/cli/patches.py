"""`specmonkey patches`: maintains the series."""

import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from specmonkey.build import cargo
from specmonkey.build.patches import applying, commits, crate, crate_lines, fitting
from specmonkey.build.patches.checkout import Checkout
from specmonkey.build.patches.export import export as export_series
from specmonkey.build.patches.module import PATCH_FOLDER, Module
from specmonkey.build.patches.refresh import refresh as refresh_series
from specmonkey.build.progress import say
from specmonkey.build.source.trees import ensure_tree
from specmonkey.cli.options import SourceOption, epilog
from specmonkey.errors import UserError
from specmonkey.paths import project_dir
from specmonkey.printable import printable

app = typer.Typer(
    help="Apply, refresh, check, import and export the patches, or patch the Rust crate.",
    no_args_is_help=True,
    epilog=epilog(
        "patches check",
        "patches check ../firefox-next",
        "patches import ../firefox",
        "patches refresh --from ../firefox",
        "patches export ../specmonkey-patches",
        "patches crate hardened-mozjs",
    ),
)

FromOption = Annotated[
    Path | None,
    typer.Option(
        "--from",
        metavar="CHECKOUT",
        help="Read the commits that `import` made there, as they now are.",
        show_default=False,
    ),
]
BaseOption = Annotated[
    str | None,
    typer.Option(
        metavar="COMMIT",
        help="With --from: the commit of upstream's that ours are on.",
        show_default="the one below our first",
    ),
]


@app.command()
def apply(
    source: SourceOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Set aside edits made in the tree, saving a copy.")
    ] = False,
) -> None:
    """Lay our files over the source tree, and apply the series."""
    module = Module.load(project_dir())
    tree = ensure_tree(source)
    changed = applying.apply(tree, module, force=force)
    typer.echo(f"The series is applied in {tree.source}. Files changed: {len(changed)}.")


@app.command()
def refresh(
    source: SourceOption = None,
    into: Annotated[
        str | None,
        typer.Option(
            metavar="PATCH",
            help="The patch that takes the edits of upstream's files. "
            "By default, the one that already touches each file.",
        ),
    ] = None,
    checkout: FromOption = None,
    base: BaseOption = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="With --from: replace what the commits may lack, saving a copy."
        ),
    ] = False,
) -> None:
    """Take edits made in the source tree, or commits, back into the patches and js/."""
    if checkout is None:
        _refuse("without --from", base=base, force=force)
        changed = refresh_series(ensure_tree(source), project_dir(), into)
    else:
        _refuse("with --from", source=source, into=into)
        changed = commits.take_back(Checkout(checkout), project_dir(), base, force=force)
    for path in changed:
        typer.echo(f"{'Updated' if path.exists() else 'Removed'} {path.relative_to(project_dir())}")
    if not changed:
        typer.echo("Nothing to refresh.")


@app.command()
def check(
    other: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="A folder or archive of any Firefox: list each patch that fails there and each "
            "op without a verdict, and exit with 1 if there is one. It is only read.",
            show_default=False,
        ),
    ] = None,
    source: SourceOption = None,
) -> None:
    """Check that the series applies with no fuzz and has no stray file."""
    module = Module.load(project_dir())
    if other:
        _refuse("with SOURCE", source=source)
        fit = fitting.examine(other, module)
        typer.echo("\n".join(map(printable, _lines_of(fit, len(module.patches)))))
        raise typer.Exit(0 if fit.is_clean else 1)
    tree = ensure_tree(source)
    changes = applying.check(tree, project_dir(), module)
    added = sum(change.added for change in changes)
    removed = sum(change.removed for change in changes)
    typer.echo(
        f"The series applies to Firefox {tree.provenance().version} with no fuzz.\n"
        f"Patches: {len(module.patches)}. Upstream files changed: {len(changes)}. "
        f"Upstream lines changed: {added + removed} (+{added} -{removed})."
    )


def _lines_of(fit: fitting.Fit, patches: int) -> Iterator[str]:
    for name, faults in fit.failed.items():
        yield f"{PATCH_FOLDER}/{name} fails:"
        yield from (f"  {fault}" for fault in faults)
    for heading, by_table in (
        ("Ops without a verdict", fit.unjudged),
        ("Verdicts without an op", fit.stale),
    ):
        for table, ops in by_table.items():
            yield f"{heading} in {table} ({len(ops)}):"
            yield from textwrap.wrap(
                ", ".join(ops), 100, initial_indent="  ", subsequent_indent="  "
            )
    yield from fit.other_faults
    unjudged, stale = (sum(map(len, each.values())) for each in (fit.unjudged, fit.stale))
    yield (
        f"Firefox {fit.version}. Patches that fail: {len(fit.failed)} of {patches}. "
        f"Ops without a verdict: {unjudged}. Verdicts without an op: {stale}. "
        f"Other faults: {len(fit.other_faults)}."
    )
    if fit.is_clean:
        yield "The series fits. Only `specmonkey verify` can tell whether it still protects."
    else:
        yield "A fault may only follow from an earlier one. To mend them, see `patches import`."


@app.command("import")
def import_(
    folder: Annotated[
        Path,
        typer.Argument(help="A git checkout of Firefox. A plain folder is made into one."),
    ],
    branch: Annotated[str, typer.Option(help="The new branch.")] = "specmonkey",
) -> None:
    """Commit our files and each patch on a new branch, for `git rebase`."""
    module = Module.load(project_dir())
    base = commits.import_module(module, Checkout(folder), branch)
    quoted = shlex.quote(str(folder))
    typer.echo(
        f"{folder} is on the new branch {branch}, with {len(module.patches) + 1} commits of ours.\n"
        f"To move them:      git -C {quoted} rebase --onto NEW_RELEASE {base[:12]}\n"
        f"To take them back: specmonkey patches refresh --from {quoted}"
    )


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    checkout: FromOption = None,
    base: BaseOption = None,
) -> None:
    """Write our files and the series as plain patches, for `patch -p1` or `git am`."""
    if checkout is None:
        _refuse("without --from", base=base)
        module = Module.load(project_dir())
    else:
        module = commits.read_module(Checkout(checkout), project_dir(), base)
    names = export_series(module, folder.expanduser())
    typer.echo(f"Wrote {len(names)} patches to {folder}. Apply them in the order of their names.")


@app.command("crate")
def crate_(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Write a patched mozjs_sys for the Rust project here, and print the lines that use it."""
    folder = folder.expanduser().resolve()
    project = cargo.find_project(Path.cwd(), folder.parent)
    workspace = project.root if project else None
    version = crate.choose_version(project_dir(), workspace)
    lacking = crate_lines.lacking(version, folder, project)
    crate.write(project_dir(), version, folder, workspace)
    say(f"Wrote {crate.NAME} {version} to {folder}. Its {crate.EXAMPLE} is an example.")
    manifest = project.package / cargo.MANIFEST if project else f"your {cargo.MANIFEST}"
    if appended := "".join(f"\n{lines.text}" for lines in lacking if not lines.by_hand):
        say(f"The lines on standard output go at the end of {manifest}.")
        typer.echo(appended, nl=False)
    for lines in lacking:
        if lines.by_hand:
            say(f"\nStill to do: put these lines {lines.by_hand}.\n\n{lines.text}")
    if not lacking:
        say(f"{manifest} uses it already.")
    if workspace and crate.has_space(workspace):
        say(
            "The engine cannot be built under a path with a space: set CARGO_TARGET_DIR to another."
        )


def _refuse(case: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise UserError(f"--{name} has no meaning {case}.", "Leave it out.")
