import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)


def test_imports_follow_the_contracts_of_pyproject():
    done = python("from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))")
    assert done.returncode == 0, done.stdout + done.stderr


def test_help_loads_neither_numpy_nor_a_spreadsheet_library():
    done = python(
        "import sys; from sheetgen.cli import main; sys.argv[1:] = ['--help']\n"
        "try: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    )
    assert "agreement" in done.stdout
    loaded = set(done.stderr.split())
    assert "sheetgen.cli" in loaded
    assert not loaded & {"numpy", "xlsxwriter", "openpyxl", "formualizer", "python_calamine"}


def test_a_public_type_name_means_one_thing():
    meanings = defaultdict(dict)
    for path in (ROOT / "sheetgen").rglob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            match node:
                case ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                    if name[0].isupper() and not name.isupper():
                        meanings[name][ast.unparse(node)] = str(path.relative_to(ROOT))
    assert not {name: [*found.values()] for name, found in meanings.items() if len(found) > 1}
