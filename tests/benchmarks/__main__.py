"""`make bench`: runs the benchmarks and prints a Markdown table. Exits 1 if a target is missed."""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import Bench


def main():
    modules = [
        path for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "\ndef run(bench" in path.read_text()
    ]
    names = [path.stem for path in modules]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; default: all")
    parser.add_argument("--scratch", help="keep the generated data in this folder, and reuse it")
    parser.add_argument("--quick", action="store_true", help="one round each, and nothing over 375 MB")
    arguments = parser.parse_args()
    corpus = os.environ.get("RECALL_CORPUS")
    if not corpus or not Path(corpus).is_dir():
        parser.error("set RECALL_CORPUS to the folder of real transcripts; docs/performance.md describes it")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(arguments.scratch or temporary).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        os.environ.update(CLAUDE_CONFIG_DIR=str(scratch / "no-claude"), RECALL_HOME=str(scratch / "recall-home"))
        bench = Bench(scratch, Path(corpus).resolve(), arguments.quick)
        print("| Work | Measured | Target | |\n|---|---|---|---|")
        for name in arguments.names or names:
            importlib.import_module(f"tests.benchmarks.{name}").run(bench)
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
