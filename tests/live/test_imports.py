import subprocess
import sys
from pathlib import Path

BUILDS = """
import sys, sheetgen
out = {"output": sys.argv[1], "force": True}
sheetgen.agreement({"a": [1, 2, 4, 7], "b": [2, 2, 5, 6]}, scale="interval", **out)
sheetgen.classifier("samples/spam.csv", scores=["forest"], positive="spam", **out)
sheetgen.resample("samples/vowels.csv", **out)
sheetgen.spans("samples/entities.tsv", **out)
sheetgen.agreement("samples/negation.csv", **out)
sheetgen.agreement(sys.argv[1], write=False)
print(*sys.modules)
"""


def test_a_build_loads_no_engine_and_can_start_no_process(tmp_path):
    command = [sys.executable, "-c", BUILDS, tmp_path / "book.xlsx"]
    loaded = set(subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).split())
    assert "xlsxwriter" in loaded
    assert not loaded & {"formualizer", "openpyxl", "scipy", "subprocess", "sheetgen.readback"}
