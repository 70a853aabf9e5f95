"""What benchmarks share: scratch folders, copies of the corpus with fresh ids, and timing side by side.

A benchmark is a module in this folder with `run(bench)`. It reports with `bench.result`.
"""

import hashlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

MB = 1_000_000
RECALL = [str(Path(sys.executable).with_name("recall"))]
_ID = re.compile(rb"[0-9a-f]{8}(?=-[0-9a-f]{4}-[0-9a-f]{4}-)|(?<=toolu_)\w{8}|(?<=\"msg_)\w{8}")
_CWD = re.compile(rb'"cwd":\s*"((?:[^"\\]|\\.)*)"')


class Timing(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest process. On Linux it is never below this process's own peak, so measure before loading much."""


class History(NamedTuple):
    """A project with its own Claude Code folder, as a user has them."""

    project: Path
    claude: Path
    bytes: int

    def files(self):
        return sorted((self.claude / "projects").rglob("*.jsonl"))


class Bench:
    def __init__(self, scratch, corpus, quick=False):
        self.scratch, self.corpus, self.quick = Path(scratch), corpus and Path(corpus), quick
        self.misses = 0

    def folder(self, name):
        """An empty scratch folder."""
        shutil.rmtree(path := self.scratch / name, ignore_errors=True)
        path.mkdir(parents=True)
        return path

    def environment(self, history, home):
        """Variables that confine a command, ours or a peer's, to scratch folders."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("RECALL_", "XDG_"))}
        kept.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        (user := self.scratch / "user").mkdir(exist_ok=True)
        places = {"HOME": user, "CLAUDE_CONFIG_DIR": history.claude, "RECALL_HOME": home}
        return kept | {name: str(path) for name, path in (places | {"RECALL_PROJECT": history.project}).items()}

    def history(self, megabytes):
        """So many megabytes of the corpus, copied round and round with fresh ids, as sessions of the erk project."""
        folder = self.scratch / f"history-{megabytes}"
        project, claude = folder / "project", folder / "claude"
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(self.corpus / "erk" / "project", project)
            written = 0
            for name, data in self.copies(project):
                if written >= megabytes * MB:
                    break
                (path := claude / "projects" / "sessions" / name).parent.mkdir(parents=True, exist_ok=True)
                written += path.write_bytes(data)
            (folder / "done").write_text(str(written))
        return History(project, claude, int((folder / "done").read_text()))

    def copies(self, project):
        """File names and contents without end. Each round has new ids, and every session starts in `project`."""
        files = [(file, part) for part in self.corpus.glob("*/projects/*") for file in part.rglob("*.jsonl")]
        # Shuffled in a fixed way, so that any part of a round is a fair sample; subagents stay with their session.
        files.sort(key=lambda item: (_digest(item[0].relative_to(item[1]).parts[0][:8].encode()), item[0]))
        for number in range(10**6):

            def fresh(found, number=number):
                return _digest(found[0] + b"%d" % number)

            for file, part in files:
                data = _ID.sub(fresh, file.read_bytes())
                if cwd := _CWD.search(data):
                    data = data.replace(cwd[1], str(project).replace("\\", "\\\\").encode())
                name = _ID.sub(fresh, file.relative_to(part).as_posix().encode()).decode()
                yield name, data

    def time(self, command, environment=None, stdin=b""):
        with (self.scratch / "stderr").open("w+b") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=environment,
            )
            process.stdin.write(stdin)
            process.stdin.close()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                errors.seek(0)
                raise RuntimeError(f"{command} failed: {errors.read().decode()[-2000:]}")
        return Timing(seconds, usage.ru_maxrss / (MB if sys.platform == "darwin" else 1000))

    def side_by_side(self, *runs, rounds=5):
        """The median of each function's Timing. They take turns, so that a busy machine slows all alike."""
        timings = [[run() for run in runs] for _ in range(1 if self.quick else rounds)]
        return [
            Timing(statistics.median(t.seconds for t in column), max(t.peak_mb for t in column))
            for column in zip(*timings, strict=True)
        ]

    def result(self, work, measured, target="", met=None):
        """One row of the table. `met` is None for a figure without a target."""
        self.misses += met is False
        print(f"| {work} | {measured} | {target} | {'' if met is None else 'met' if met else 'MISSED'} |", flush=True)


def _digest(data):
    return hashlib.md5(data, usedforsecurity=False).hexdigest()[:8].encode()
