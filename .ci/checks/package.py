"""The archive that `mvn package` made, unpacked away from the checkout, and the tools in $WEIR_TEST_TOOLS."""

import os
import subprocess
import tarfile
from collections.abc import Sequence
from pathlib import Path

from support import PATIENCE_S, ROOT

TOOLS = os.environ.get("WEIR_TEST_TOOLS", "")


def unpack(folder: Path) -> Path:
    """Gives bin/weir."""
    archive = max((ROOT / "app/target").glob("weir-*.tar.gz"), key=os.path.getmtime)
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="tar")
    return folder / archive.name.removesuffix(".tar.gz") / "bin/weir"


def output(
    command: Sequence[str | Path], folder: Path = ROOT, stdin: str = "", **environment: str
) -> subprocess.CompletedProcess[str]:
    """One command, which must succeed."""
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, input=stdin, capture_output=True, text=True,
        timeout=3 * PATIENCE_S,
    )
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done
