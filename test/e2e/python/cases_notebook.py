"""The example notebook, in a real Jupyter kernel."""

from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).resolve().parents[3] / "python/example.ipynb"


def test_the_example_runs_and_shows_its_reports():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, timeout=600, startup_timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.data for output in outputs if "text/html" in output.get("data", {})]
    assert len(shown) == 3 and all(data["text/html"].startswith("<iframe") for data in shown)
    assert "transpose on" in shown[0]["text/plain"]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "uncoalesced" in printed and "[race]" in printed and "holds double" in printed
