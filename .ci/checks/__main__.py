"""Runs every check, or those of one file: `python3 .ci/checks [serve]`."""

import subprocess
import sys
import unittest
from pathlib import Path

from support import WEIR


class Tally(unittest.TextTestResult):
    """Counts passes itself, because `testsRun` leaves out a failed set-up and includes skips."""

    passed = 0

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.passed += 1


def main(name: str = "*") -> int:
    # The launcher builds on first use, and no check should see that output or miss the jars.
    subprocess.run([WEIR, "--help"], stdout=subprocess.DEVNULL, check=True)
    suite = unittest.defaultTestLoader.discover(str(Path(__file__).parent), f"check_{name}.py")
    tally = unittest.TextTestRunner(sys.stdout, descriptions=False, verbosity=2, resultclass=Tally).run(suite)
    print(f"{tally.passed} passed, {len(tally.failures) + len(tally.errors)} failed")
    return 0 if tally.wasSuccessful() and (tally.passed or tally.skipped) else 1


sys.exit(main(*sys.argv[1:]))
