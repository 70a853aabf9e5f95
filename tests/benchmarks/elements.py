"""The classifier beside two baselines, and the time that elements and the brief take."""

import sys

from tests.benchmarks.harness import RECALL
from tests.elements import measure


def run(bench):
    accuracy(bench)
    speed(bench)


def accuracy(bench):
    home = bench.folder("elements-labels")
    methods = {
        "classifier": measure.by_classifier,
        "plain keywords": measure.by_keywords,
        "every kind for every turn": lambda turn: set(measure.KINDS),
    }
    for sample in ("held-out", "development"):
        turns = measure.labelled_turns(bench.corpus, home, sample)
        for name, predict in methods.items():
            pairs = [(predict(turn), wanted) for _, turn, wanted in turns]
            macro, (low, high) = measure.macro_f1(pairs), measure.interval(turns, predict)
            kinds = ", ".join(
                f"{kind} {f1:.2f}" for kind, f1 in zip(measure.KINDS, measure.f1_by_kind(pairs), strict=True)
            )
            target = ("0.80 or more", macro >= 0.8) if (sample, name) == ("held-out", "classifier") else ()
            work = f"Macro F1 on {len(turns)} {sample} turns: {name}"
            bench.result(work, f"{macro:.3f} ({low:.2f}–{high:.2f}); {kinds}", *target)


def speed(bench):
    megabytes = 40 if bench.quick else 375
    environment = bench.environment(bench.history(megabytes), bench.folder("elements-home"))
    bench.time([*RECALL, "sync"], environment)
    commands = {
        "Python with sqlite3 and json": [sys.executable, "-c", "import sqlite3, json"],
        "`recall brief`": [*RECALL, "brief"],
        "`recall elements --stats`": [*RECALL, "elements", "--stats"],
        "`recall elements --ask`": [*RECALL, "elements", "--ask", "what bugs did we find in the cache work?"],
    }
    first = bench.time(commands["`recall elements --stats`"], environment)
    runs = [lambda command=command: bench.time(command, environment) for command in commands.values()]
    floor, *timings = bench.side_by_side(*runs)
    for name, timing in [*zip(list(commands)[1:], timings, strict=True), ("The first `recall elements`", first)]:
        measured = (
            f"{timing.seconds:.2f} s ({timing.seconds / floor.seconds:.0f}× bare Python), {timing.peak_mb:.0f} MB"
        )
        bench.result(f"{name} on {megabytes} MB of history", measured)
