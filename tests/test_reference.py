import runpy
from pathlib import Path

from click.testing import CliRunner

from ibid_server.cli import main


def test_the_reference_is_what_the_code_says():
    script = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "reference.py"))
    page = script["PAGE"].read_text("utf-8")
    assert all(f"<!-- generated: {part} -->" in page for part in script["_PARTS"])
    assert script["generated"](page) == page, "docs/reference.md is stale. Run `python scripts/reference.py`."
    assert CliRunner().invoke(main, ["ask", "-h"]).exit_code == 0
