"""`specmonkey patches`: maintains the series."""

from pathlib import Path
from typing import Annotated

import typer

from specmonkey.build.patches import applying
from specmonkey.build.patches.export import export as export_series
from specmonkey.build.patches.module import Module
from specmonkey.build.patches.refresh import refresh as refresh_series
from specmonkey.build.source.trees import ensure_tree
from specmonkey.cli.options import (
    SourceOption,
    epilog,
)
from specmonkey.paths import project_dir

app = typer.Typer(
    help="Apply, refresh, check and export the patches.",
    no_args_is_help=True,
    epilog=epilog("patches check", "patches export ../specmonkey-patches"),
)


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
) -> None:
    """Take edits made in the source tree back into the patches and js/."""
    changed = refresh_series(ensure_tree(source), project_dir(), into)
    for path in changed:
        typer.echo(f"Updated {path.relative_to(project_dir())}")
    if not changed:
        typer.echo("Nothing to refresh.")


@app.command()
def check(source: SourceOption = None) -> None:
    """Check that the series applies with no fuzz and has no stray file."""
    tree = ensure_tree(source)
    module = Module.load(project_dir())
    changes = applying.check(tree, project_dir(), module)
    added = sum(change.added for change in changes)
    removed = sum(change.removed for change in changes)
    typer.echo(
        f"The series applies to Firefox {tree.provenance().version} with no fuzz.\n"
        f"Patches: {len(module.patches)}. Upstream files changed: {len(changes)}. "
        f"Upstream lines changed: {added + removed} (+{added} -{removed})."
    )


@app.command()
def export(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Write our files and the series as plain patches, for `patch -p1` or `git am`."""
    names = export_series(Module.load(project_dir()), folder.expanduser())
    typer.echo(f"Wrote {len(names)} patches to {folder}. Apply them in the order of their names.")
