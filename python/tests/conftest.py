import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def run_python():
    """Runs code that could harm or hang this interpreter in a new one, and gives its output."""

    def run(code):
        prelude = "import numpy as np, gridway as gw\n"
        command = [sys.executable, "-c", prelude + textwrap.dedent(code)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    return run
