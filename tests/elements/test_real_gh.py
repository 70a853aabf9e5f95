"""The real `gh`, against a stand-in for GitHub on loopback.

`gh` speaks plain HTTP to the host `github.localhost`, and the stand-in is its proxy for every scheme and host, so no
request can go anywhere else.
"""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.elements.made_up import comment, long_thread, places

PAGE = 100
ISSUE = ("--issue", "42", "--repo", "acme/app")


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send(200, {"author_association": "NONE"})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        query, variables, thread = request["query"], request.get("variables", {}), self.server.thread
        self.server.requests.append(self.path)
        if self.server.refusal:
            self.send(*self.server.refusal)
        elif "addComment" in query:
            thread["comments"].append(comment(variables["input"]["body"], createdAt="2026-06-01T00:00:00Z"))
            url = f"{thread['url']}#issuecomment-{len(thread['comments'])}"
            self.send(200, {"data": {"addComment": {"commentEdge": {"node": {"url": url}}}}})
        elif variables.get("endCursor"):
            self.send(200, {"data": {"node": {"comments": self.page(int(variables["endCursor"]))}}})
        elif variables["number"] == thread["number"]:
            found = thread | {"__typename": "Issue", "id": "I_42", "comments": self.page(0)}
            self.send(200, {"data": {"repository": {"hasIssuesEnabled": True, "issue": found}}})
        else:
            message = f"Could not resolve to an issue or pull request with the number of {variables['number']}."
            error = {"type": "NOT_FOUND", "path": ["repository", "issue"], "message": message}
            self.send(200, {"data": {"repository": {"hasIssuesEnabled": True, "issue": None}}, "errors": [error]})

    def page(self, start):
        comments = self.server.thread["comments"]
        more = {"hasNextPage": start + PAGE < len(comments), "endCursor": str(start + PAGE)}
        return {"nodes": comments[start : start + PAGE], "totalCount": len(comments), "pageInfo": more}

    def send(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def github(gh, tmp_path, monkeypatch):
    if not gh.real:
        pytest.skip("gh is not installed")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.thread, server.requests, server.refusal = long_thread(250), [], None
        for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("DBUS_")]:
            monkeypatch.delenv(name)
        proxy = f"http://127.0.0.1:{server.server_port}"
        variables = {
            "HTTP_PROXY": proxy,
            "HTTPS_PROXY": proxy,
            "GH_HOST": "github.localhost",
            "GH_TOKEN": "made-up",
            "GH_CONFIG_DIR": str(tmp_path / "gh"),
            "PATH": f"{Path(gh.real).parent}{os.pathsep}{os.environ['PATH']}",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_reads_every_page_of_a_thread_once(ws, github):
    github.thread["author"] = github.thread["comments"][6]["author"] = None
    found = ws.json("elements", *ISSUE, "--all")
    assert places(found) == list(range(251))
    assert [found["elements"][n]["author"] for n in (0, 7, 250)] == ["ghost", "ghost", "maintainer"]
    assert github.requests == ["http://api.github.localhost/graphql"] * 3


def test_posts_a_comment_that_it_then_reads_back(ws, github):
    ws.write("note.md", "Added the café icon; `$(date)` stays as typed.\n")
    posted = ws.run("elements", *ISSUE, "--post", "note.md")
    assert posted.out == f"Posted to issue 42 of acme/app as action: {github.thread['url']}#issuecomment-251\n"
    (last,) = ws.json("elements", *ISSUE, "--last", "1")["elements"]
    assert (last["types"], last["decided_by"]) == (["action"], "badge")
    assert last["body"].endswith(")\n\nAdded the café icon; `$(date)` stays as typed.\n")


def test_asks_who_opened_the_issue_before_briefing(ws, github):
    github.thread["author"] = {"id": "U_2", "login": "visitor"}
    assert ws.run("brief", "--set-issue", "42", "--repo", "acme/app").err == ""
    brief = ws.run("brief")
    assert github.requests[-1] == "http://api.github.localhost/repos/acme/app/issues/42"
    assert (brief.err, "must survive" in brief.out, "Note 250." in brief.out) == ("", False, True)


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((403, {"message": "API rate limit exceeded for user ID 1."}), "rate limit is used up"),
        ((200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}), "rate limit is used up"),
        ((401, {"message": "Bad credentials"}), "not logged in"),
        ((502, {"message": "Bad gateway"}), "cannot reach GitHub"),
    ],
)
def test_names_what_github_refused(ws, github, refusal, message):
    github.refusal = refusal
    assert message in ws.run("elements", *ISSUE).err


def test_names_a_missing_issue_repository_and_login(ws, github, monkeypatch):
    assert "There is no issue 7 of acme/app" in ws.run("elements", "--issue", "7", "--repo", "acme/app").err
    assert "Name it with --repo" in ws.run("elements", "--issue", "42").err
    monkeypatch.delenv("GH_TOKEN")
    github.refusal = (401, {"message": "Requires authentication"})
    assert ws.run("elements", *ISSUE).err == "Error: `gh` is not logged in to GitHub. Run `gh auth login`.\n"
