"""The manual's examples, run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page",
    ["README.md", "python/DESCRIPTION.md", "docs/python.md", "docs/history.md", "docs/viewer.md"],
)
def test_the_examples_run(page, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    subprocess.run([sys.executable, "-c", "\n".join(examples)], cwd=tmp_path, check=True)
