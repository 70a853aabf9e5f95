import json
import os
import shutil
import sys

import pytest

_FAKE = """\
import json, os, sys, time
folder = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(folder, "calls"), "a") as calls:
    print(json.dumps({"arguments": sys.argv[1:], "stdin": sys.stdin.buffer.read().decode()}), file=calls)
with open(os.path.join(folder, "answers")) as stream:
    answers = json.load(stream)
time.sleep(answers.get("sleep", 0))
if "error" in answers:
    print(answers["error"], file=sys.stderr)
    sys.exit(answers.get("status", 1))
command = "api" if sys.argv[1] == "api" else sys.argv[2]
print(json.dumps(answers[command]) if command == "view" else answers[command])
"""


class FakeGh:
    def __init__(self, folder):
        self.folder = folder
        self.real = shutil.which("gh")
        folder.mkdir()
        if sys.platform == "win32":
            (folder / "fake.py").write_text(_FAKE)
            (folder / "gh.cmd").write_text(f'@"{sys.executable}" -S "%~dp0fake.py" %*\n')
        else:
            (folder / "gh").write_text(f"#!{sys.executable} -S\n{_FAKE}")
            (folder / "gh").chmod(0o700)
        self.answer(error="no answer was prepared")

    def answer(self, **answers):
        """`view`, `api` and `comment` are what those commands print; `error`, `status` and `sleep` spoil them all."""
        (self.folder / "answers").write_text(json.dumps(answers))
        (self.folder / "calls").write_text("")

    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture(autouse=True)
def gh(tmp_path, monkeypatch):
    """Stands first on the path in every test here, so that none reaches the real `gh` by accident."""
    fake = FakeGh(tmp_path / "bin")
    monkeypatch.setenv("PATH", f"{fake.folder}{os.pathsep}{os.environ['PATH']}")
    return fake
