"""The package works where the checkout is out of reach."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(source):
    run(*PIP, "wheel", *OFFLINE, ".", cwd=source)
    return next(source.glob("*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "all"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.thorough
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_does_the_main_job_and_has_the_templates(tmp_path, package):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("sheetgen", "templates", "samples"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, source)
    run(*PIP, "install", *OFFLINE, "--target", site, package(source), cwd=tmp_path)
    shutil.rmtree(source, ignore_errors=True)

    # Python looks in the current folder first.
    where = run(sys.executable, "-c", "import sheetgen; print(sheetgen.__file__)", cwd=site)
    assert Path(where.strip()).is_relative_to(site)
    sheetgen = [sys.executable, "-m", "sheetgen"]
    version = run(*sheetgen, "--version", cwd=site).split()[-1]
    assert (site / f"sheetgen-{version}.dist-info").is_dir()
    sample = ROOT / "samples" / "negation.csv"
    assert "0,720" in run(*sheetgen, "agreement", sample, "--lang=fr", "-o", "b.xlsx", cwd=site)
    run(*sheetgen, "lab", "new", "annotation", "my lab", cwd=site)
    assert (site / "my lab" / "lab.toml").is_file()
