"""run.py on a real venv in a scratch folder. Only pip is replaced, so that no network is needed."""

import ast
import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RUN_PY = Path(__file__).resolve().parents[1] / "run.py"


class Checkout:
    def __init__(self, folder):
        self.pyproject = folder / "pyproject.toml"
        self.pyproject.write_text("first")
        spec = importlib.util.spec_from_file_location("run", shutil.copy(RUN_PY, folder))
        self.run = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.run)
        self.real_install, self.run.install = self.run.install, self.install
        self.installs = []
        self.is_online = True

    def install(self, extra):
        if not self.is_online:
            raise self.run.SetUpError("No network.")
        self.installs.append(extra)
        (next(self.run.VENV.rglob("site-packages")) / "click.py").touch()


@pytest.fixture
def checkout(tmp_path):
    (folder := tmp_path / "my gâmes").mkdir()
    return Checkout(folder)


def test_each_extra_is_installed_once_until_pyproject_changes(checkout):
    for extra in ("", "", "test", "test", ""):
        checkout.run.set_up(extra)
    assert checkout.installs == ["", "test"]
    checkout.pyproject.write_text("second")
    for extra in ("", "test", ""):
        checkout.run.set_up(extra)
    assert checkout.installs == ["", "test", "", "test"]


def test_an_update_with_no_network_goes_on_with_what_is_there(checkout, capsys):
    checkout.run.set_up("")
    checkout.pyproject.write_text("second")
    checkout.is_online = False
    checkout.run.set_up("")
    assert "Going on" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="No network"):
        checkout.run.main(["test"])


def test_an_interrupted_first_install_starts_afresh(checkout):
    checkout.is_online = False
    with pytest.raises(SystemExit, match="No network"):
        checkout.run.main(["demo"])
    (leftover := checkout.run.VENV / "half-a-package").touch()
    checkout.is_online = True
    checkout.run.set_up("")
    assert checkout.installs == [""]
    assert not leftover.exists()


@pytest.mark.parametrize("lost", ["pyvenv.cfg", "python*", "click.py"])
def test_a_damaged_venv_is_mended(checkout, lost):
    checkout.run.set_up("")
    for path in list(checkout.run.VENV.rglob(lost)):
        if not path.is_dir():
            path.unlink()
    checkout.run.set_up("")
    assert checkout.installs == ["", ""]
    assert checkout.run.venv_runs("-c", "import click")


def test_without_ensurepip_the_system_pip_adds_one(checkout, monkeypatch):
    run, commands = checkout.run, []
    monkeypatch.setattr(run, "venv_runs", lambda *_: False)
    monkeypatch.setattr(run, "succeeds", lambda _: True)
    monkeypatch.setattr(run, "run_pip", commands.append)
    checkout.real_install("test")
    assert commands[0][:5] == [sys.executable, "-m", "pip", "--python", str(run.PYTHON)]
    assert (commands[1][0], commands[1][-1]) == (str(run.PYTHON), ".[test]")


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("WARNING: Retrying after connection broken by NewConnectionError", "Connect to the internet"),
        ("ERROR: No matching distribution found for scipy", "no build for this computer"),
        ("ERROR: [Errno 28] No space left on device", "disk is full"),
        ("ERROR: Failed building wheel for x.", "pip failed: Failed building wheel for x. To"),
    ],
)
def test_a_failed_pip_is_explained_and_logged(checkout, output, advice):
    checkout.run.VENV.mkdir()
    with pytest.raises(checkout.run.SetUpError, match=advice):
        checkout.run.run_pip([sys.executable, "-c", f"raise SystemExit({output!r})"])
    assert output in checkout.run.LOG.read_text()


@pytest.mark.parametrize(
    ("system", "macos", "advice"),
    [("win32", "", "64-bit Python"), ("macosx-11.0-arm64", "11.7.10", "macOS 12 or newer")],
)
def test_a_system_with_no_builds_is_named_before_pip_starts(checkout, monkeypatch, system, macos, advice):
    monkeypatch.setattr("sysconfig.get_platform", lambda: system)
    monkeypatch.setattr("platform.mac_ver", lambda: (macos, ("", "", ""), ""))
    with pytest.raises(checkout.run.SetUpError, match=advice):
        checkout.real_install("")


def test_arguments_and_the_exit_code_pass_through(checkout):
    checkout.run.set_up("")
    (checkout.run.ROOT / "tablecam.py").write_text("import sys; print(sys.argv[1:]); sys.exit(7)")
    command = [sys.executable, checkout.run.ROOT / "run.py", "demo", "a b"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout.strip(), result.stderr) == (7, "['demo', 'a b']", "")


def test_an_old_python_gets_a_plain_message(monkeypatch, tmp_path):
    ast.parse(RUN_PY.read_text(encoding="utf-8"), feature_version=(3, 6))
    with monkeypatch.context() as old:
        old.setattr(sys, "version_info", (3, 9, 2))
        with pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer"):
            Checkout(tmp_path)
