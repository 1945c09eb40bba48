#!/usr/bin/env python3
"""Run tablecam from this folder, setting up `.venv` first if need be. It takes only Python and pip.

python3 run.py demo               try it, with no camera
python3 run.py [ARGUMENTS]        any tablecam command; with none, serve a game
python3 run.py test               run the tests, but for the long ones in a browser
python3 run.py test ARGUMENTS     run pytest: `-m long` for those, `tests` for all
"""

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

# This file keeps to the syntax of Python 3.6, so that an old Python gets as far as this message.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"tablecam needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
        "Get one from python.org or your package manager, and run this file with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "tablecam-unfinished"
INSTALLED = VENV / "tablecam-installed"
LOG = VENV / "tablecam-setup.log"

MOST_TEST_PROCESSES = 4
OLDEST_MACOS = 12
# Where one of these has no ready build, pip would compile it for an hour and then most likely fail.
NEVER_COMPILED = "numpy,scipy,opencv-python,opencv-python-headless,pillow-heif"
PIP_INSTALL = ["install", "--disable-pip-version-check", "--no-input", "--prefer-binary", "--retries", "2"]
PIP_INSTALL += ["--only-binary", NEVER_COMPILED]
ADVICE_BY_SYMPTOM = {
    "No space left|Errno 28": "The disk is full. Free about 1 GB and try again.",
    "CERTIFICATE_VERIFY_FAILED": "A secure connection failed. Check the clock and any Wi-Fi sign-in page.",
    "connection broken|ConnectionError|ProxyError|timed out": (
        "The libraries could not be downloaded. Connect to the internet, just this once, and try again."
    ),
    "No matching distribution": (
        "A library could not be found. Check the internet connection. If that works, there is no build "
        "for this computer or this Python: use a 64-bit system, and a Python that is not brand new."
    ),
}


class SetUpError(Exception):
    """Its text names the cause and the cure."""


def main(arguments: list[str]) -> int:
    is_test = arguments[:1] == ["test"]
    try:
        set_up("test" if is_test else "")
    except SetUpError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot set up {VENV}: {error}. Move this folder to a place that you can write to.")
    except KeyboardInterrupt:
        sys.exit("\nSet-up was stopped. Run the same command to start it again.")
    if not is_test:
        return hand_over(["tablecam", *arguments])
    os.chdir(ROOT)
    in_parallel = ["-n", "auto", f"--maxprocesses={MOST_TEST_PROCESSES}", "--dist=worksteal"]
    return hand_over(["pytest", *in_parallel, *(arguments[1:] or ["-m", "not long"])])


def set_up(extra: str) -> None:
    """Bring `.venv` up to date, with an optional extra of pyproject.toml. If it is, touch no network."""
    if UNFINISHED.exists() or not venv_runs("-c", "import sys; sys.exit(sys.version_info < (3, 11))"):
        create_venv()
    # A system upgrade can swap the Python under a venv, which then finds none of its packages.
    was_usable = INSTALLED.exists() and venv_runs("-c", "import click")
    receipts = INSTALLED.read_text(encoding="utf-8").split() if was_usable else []
    if receipt(extra) in receipts:
        return
    try:
        install(extra)
    except SetUpError as error:
        if not any(line.endswith(f"[{extra}]") for line in receipts):
            raise
        say(f"{error}\nGoing on with the libraries that are installed already.")
        return
    INSTALLED.write_text(
        "\n".join(sorted({receipt(""), receipt(extra), *current(receipts)})), encoding="utf-8"
    )
    UNFINISHED.unlink(missing_ok=True)


def receipt(extra: str) -> str:
    """A line that changes with the dependencies, and with this folder's place, which the install records."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    return f"{digest}[{extra}]"


def current(receipts: list[str]) -> list[str]:
    return [line for line in receipts if line.startswith(receipt("").removesuffix("]"))]


def create_venv() -> None:
    try:
        import venv
    except ImportError:
        raise SetUpError("This Python lacks its venv module. Install python3-venv and try again.") from None
    if VENV.is_symlink() or VENV.is_file():
        raise SetUpError(f"{VENV} is not a working environment. Remove it and try again.")
    # Without pip, since Debian and Ubuntu leave out the ensurepip module that would add it.
    try:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    except ValueError as error:
        raise SetUpError(f"{error} Rename the folder and try again.") from None
    UNFINISHED.touch()


def check_platform() -> None:
    """Name the systems for which OpenCV or SciPy is known to have no build."""
    if sysconfig.get_platform() == "win32":
        raise SetUpError("tablecam needs a 64-bit Python, and this one is 32-bit. Get one from python.org.")
    macos = platform.mac_ver()[0]
    # Any newer macOS may call itself 10.16, for the sake of old programs.
    if macos and not macos.startswith("10.16") and int(macos.split(".")[0]) < OLDEST_MACOS:
        raise SetUpError(f"tablecam needs macOS {OLDEST_MACOS} or newer, and this is {macos}.")


def install(extra: str) -> None:
    check_platform()
    say(f"Installing {'the test tools' if extra else 'tablecam'} in {VENV}. This takes a minute or two.")
    if not venv_runs("-m", "pip", "--version") and not venv_runs("-m", "ensurepip"):
        run_pip([*system_pip(), "--python", str(PYTHON), *PIP_INSTALL, "pip"])
    run_pip([str(PYTHON), "-m", "pip", *PIP_INSTALL, "--editable", f".[{extra}]" if extra else "."])


def system_pip() -> list[str]:
    """A pip that can install into another environment. A locked system (PEP 668) allows that."""
    on_path = filter(None, map(shutil.which, ("pip3", "pip")))
    for pip in ([sys.executable, "-m", "pip"], *([path] for path in on_path)):
        if succeeds([*pip, "--python", str(PYTHON), "--version"]):
            return pip
    raise SetUpError(
        "Set-up needs pip 22.3 or newer. On Debian or Ubuntu, run: sudo apt install python3-venv"
    )


def run_pip(command: list[str]) -> None:
    """Show a dot for each step, and keep pip's own words for the log."""
    with LOG.open("wb") as log, subprocess.Popen(
        command, cwd=ROOT, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as pip:  # fmt: skip
        for line in pip.stdout or ():
            log.write(line)
            if not line.startswith(b" "):
                say(".", end="")
    say("")
    if pip.returncode:
        raise SetUpError(f"{diagnose(LOG.read_text(encoding='utf-8', errors='replace'))} Details: {LOG}")


def diagnose(pip_output: str) -> str:
    for symptom, advice in ADVICE_BY_SYMPTOM.items():
        if re.search(symptom, pip_output):
            return advice
    errors = re.findall(r"(?im)^\s*error: (.+?)\.?\s*$", pip_output) or ["it gave no reason"]
    return f"pip failed: {errors[-1]}. To start afresh, delete {VENV} and try again."


def venv_runs(*arguments: str) -> bool:
    return (VENV / "pyvenv.cfg").is_file() and succeeds([str(PYTHON), *arguments])


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, env=environment(), capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def environment() -> dict[str, str]:
    """The user's variables, but for those that would send Python or pip outside `.venv`."""
    elsewhere = ("PYTHONHOME", "PIP_TARGET", "PIP_PREFIX")
    # On Windows, FFmpeg heeds this only if it is set before the program starts.
    quiet = {} if "OPENCV_LOG_LEVEL" in os.environ else {"OPENCV_FFMPEG_LOGLEVEL": "-8"}
    inherited = {name: value for name, value in os.environ.items() if name not in elsewhere}
    return {
        **quiet,
        **inherited,
        "PATH": os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()]),
        "PYTHONPATH": str(ROOT),
        "PIP_USER": "0",
    }


def hand_over(module_and_arguments: list[str]) -> int:
    """Become the program, so that Ctrl+C and other signals reach it. Windows can only wait for it."""
    command = [str(PYTHON), "-P", "-m", *module_and_arguments]
    if os.name != "nt":
        os.execve(PYTHON, command, environment())
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, env=environment())


def say(text: str, end: str = "\n") -> None:
    """On standard error, to keep the program's own output clean."""
    print(text, end=end, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
