"""Hook records and hook caches, as Claude Code and memory hooks write them."""

import json


def inject(session, *texts, event="UserPromptSubmit", name=None, **fields):
    return session.attach(
        "hook_additional_context", hookEvent=event, hookName=name or event, content=[*texts], **fields
    )


def hook_run(session, *, plain="", context=None, event="SessionStart", command="./hint", ms=40, **fields):
    """A hook that printed `plain`, or JSON that asks for `context`."""
    output = json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}})
    about = {"hookEvent": event, "hookName": event, "command": command, "durationMs": ms, "exitCode": 0}
    return session.attach("hook_success", content=plain, stdout=output if context else plain, **about, **fields)


def lookup(time="09:00:05", **fields):
    return {
        "ts": f"2026-03-02T{time}Z",
        "layer": "L2",
        "event": "UserPromptSubmit",
        "query": "stale cache",
        "result_count": 4,
        "filtered_count": 1,
        "avg_relevance": 0.8,
        "duration_ms": 140,
        "token_estimate": 50,
        "dedup_hit": 0,
        "context_ids": ["ab12"],
        **fields,
    }


def write_cache(ws, content, session="s1"):
    """Name a cache folder in recall.toml, switch collection on, and write a list of records or any bytes."""
    ws.write("recall.toml", 'metrics_dir = "caches"\n')
    assert ws.run("metrics", "--enable").code == 0
    data = content if isinstance(content, bytes) else json.dumps({"_metrics": content})
    return ws.write(f"caches/wt-memory-session-{session}.json", data)


def measure(ws, *sessions):
    if sessions:
        ws.save(*sessions)
    return ws.json("metrics", "--since", "all")


def pick(document, *names):
    return tuple(document[name] for name in names)
