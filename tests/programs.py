"""Programs that some tests need and that pip cannot install."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without one the test is skipped, or in CI it fails."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on PATH")
