"""`specmonkey report --verified`: the matrix beside the costs."""

import pytest

from report.examples import save
from simulated import simulated_run
from specmonkey.cli.report import present
from specmonkey.errors import UserError
from specmonkey.records import EngineIdentity, versioned
from specmonkey.records.matrix import Bounds, Cell, Matrix, MatrixRow

ENGINE = EngineIdentity(title="Another", digest="f" * 64, patched=True)


def matrix(engine):
    cells = {
        "off": Cell(findings=2, not_checked=[]),
        "upstream": Cell(findings=0, not_checked=["crashed"]),
        "hardened": Cell(findings=0, not_checked=[]),
    }
    row = MatrixRow(kind="dense", title="Load <b>|", tier="ion", cells=cells)
    return Matrix(
        specmonkey_version="0", engine=engine, bounds=Bounds(), presets=[*cells], rows=[row]
    )


@pytest.mark.parametrize("same_engine", [True, False])
def test_a_redraw_keeps_the_matrix(tmp_path, capsys, same_engine):
    run = simulated_run(rounds=0)
    folder, file = save(tmp_path / "run", run), tmp_path / "matrix.json"
    versioned.save(file, matrix(run.manifest.jobs[0].engine if same_engine else ENGINE))
    present(folder, as_json=False, verified=file)
    file.write_text("{}")
    with pytest.raises(UserError, match="Cannot read a matrix"):
        present(folder, as_json=False, verified=file)
    present(folder, as_json=False)

    page, markdown = ((folder / name).read_text() for name in ("report.html", "report.md"))
    assert r"| Load \<b\>\| | ion | 2 findings | not checked | clean |" in markdown
    assert "Load &lt;b&gt;|</th><td>ion</td><td>2 findings</td>" in page
    for text in (page, markdown, " ".join(capsys.readouterr().out.split())):
        assert ("from another engine" in text) != same_engine
