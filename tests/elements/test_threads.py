import json

import pytest

from recall_lib.elements import github
from tests.elements.made_up import comment, issue, login_thread, places, saved


def test_an_issue_is_fetched_once_with_its_body(ws, gh):
    gh.answer(view=login_thread())
    found = ws.json("elements", "--issue", "#42", "--repo", "acme/app")
    assert [call["arguments"] for call in gh.calls()] == [
        ["issue", "view", "42", "--repo", "acme/app", "--json", github.FIELDS]
    ]
    assert found["elements"][0] == {
        "types": ["knowledge"],
        "author": "maintainer",
        "date": "2026-03-02T09:00:00Z",
        "body": "Sessions must survive a restart.",
        "decided_by": "classifier",
        "place": "issue body",
        "todos": None,
        "url": "https://github.localhost/acme/app/issues/42",
        "standing": "member",
        "hidden": False,
    }


def test_an_issue_can_be_named_by_its_url(ws, gh):
    gh.answer(view=login_thread())
    ws.json("elements", "--issue", "https://github.localhost/acme/app/issues/42#issuecomment-1")
    assert gh.calls()[0]["arguments"][2:5] == ["42", "--repo", "github.localhost/acme/app"]


@pytest.mark.parametrize("arguments", [["--issue", "--web"], ["--issue", "0"], ["--issue", "4", "--repo", "-x/y"]])
def test_a_bad_issue_or_repository_never_reaches_gh(ws, gh, arguments):
    result = ws.run("elements", *arguments)
    assert (result.code, " is no " in result.err, gh.calls()) == (1, True, [])


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"error": "To get started with GitHub CLI, please run:  gh auth login", "status": 4}, "is not logged in"),
        ({"error": "GraphQL: Could not resolve to an issue or pull request"}, "There is no issue 42"),
        ({"error": "GraphQL: Could not resolve to a Repository with the name"}, "repository of issue 42 was not found"),
        ({"error": "GraphQL: API rate limit exceeded for user ID 1."}, "rate limit is used up"),
        ({"error": "error connecting to the API\ncheck your connection"}, "cannot reach GitHub"),
        ({"error": "something new"}, "failed on issue 42 (something new)"),
        ({"view": "a string"}, "holds no issue thread"),
    ],
)
def test_each_failure_of_gh_gets_one_line(ws, gh, answers, message):
    gh.answer(**answers)
    result = ws.run("elements", "--issue", "42")
    assert (result.code, result.out, result.err.count("\n"), message in result.err) == (1, "", 1, True)


def test_a_missing_or_slow_gh_gets_one_line(ws, gh, monkeypatch):
    gh.answer(sleep=30)
    monkeypatch.setattr(github, "TIMEOUT_SECONDS", 0.2)
    assert "`gh` timed out after 0.2 s on issue 42" in ws.run("elements", "--issue", "42").err
    monkeypatch.setenv("PATH", str(ws.root))
    assert "`gh` is not installed" in ws.run("elements", "--issue", "42").err


def test_an_empty_thread_says_so(ws):
    assert ws.run("elements", "--from", saved(ws, issue([], body=""))).out.endswith("there are no comments yet.\n")
    assert "There are no comments yet." in ws.run("elements", "--from", saved(ws, issue([]))).out
    assert ws.json("elements", "--from", saved(ws, {"comments": []}), "--recover")["stats"]["last_update"] is None


@pytest.mark.parametrize("author", [None, {}, {"login": ""}])
def test_a_deleted_author_is_named_as_such(ws, author):
    out = ws.run("elements", "--from", saved(ws, issue([comment("Hello") | {"author": author}]))).out
    assert "## comment 1 · knowledge · ghost (a deleted account) · " in out


def test_strangers_and_hidden_comments_are_listed_with_a_mark(ws):
    file = saved(ws, issue([comment("Buy now", author="visitor", association="NONE", isMinimized=True), comment("Hi")]))
    assert (
        "visitor · 2026-03-02 10:00 UTC · not a member · hidden on GitHub\n" in ws.run("elements", "--from", file).out
    )
    assert places(ws.json("elements", "--from", file, "--no-strangers")) == [0, 2]
    assert places(ws.json("elements", "--from", file, "--no-strangers", "--allow-author", "Visitor")) == [0, 1, 2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(ws, encoding):
    thread = issue([comment("Café\r\nbug")])
    expected = ws.json("elements", "--from", saved(ws, thread))
    text = json.dumps(thread, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert ws.json("elements", "--from", ws.write("thread.json", text.encode(encoding))) == expected
    assert json.loads(ws.run("elements", "--from", "-", "--json", stdin=text.encode(encoding)).out) == expected


def test_comments_alone_are_read_as_a_list_as_pages_and_as_lines(ws):
    comments = login_thread()["comments"]
    rest = [{"user": one["author"], "created_at": one["createdAt"], "body": one["body"]} for one in comments]
    forms = [json.dumps(comments), json.dumps(rest[:2]) + json.dumps(rest[2:]), "\n".join(map(json.dumps, comments))]
    for text in forms:
        found = ws.json("elements", "--from", ws.write("thread.json", text), "--author", "helper")
        assert [element["date"] for element in found["elements"]] == ["2026-03-02T11:00:00Z", "2026-03-02T12:00:00Z"]


def test_damaged_comments_are_counted(ws):
    file = saved(ws, {"comments": [None, {"body": 3}, {"body": "half \ud83d", "createdAt": "yesterday"}]})
    result = ws.run("elements", "--from", file.name)
    assert result.out.endswith("no date\n> half ?\n")
    assert result.err == (
        "Warning: thread.json: skipped 2 entries with no body.\n"
        "Warning: thread.json: 1 element without a date, which --since leaves out.\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ('{"comments": [', "is not valid JSON"),
        pytest.param("[" * 100_000, "is not valid JSON", id="deep"),
        ('{"name": "x"}', "holds no issue thread"),
        ('{"comments": "none"}', "its comments are not a list"),
        ('[{"title": "a"}, {"title": "b"}]', "holds 2 issues"),
    ],
)
def test_a_file_that_is_no_thread_is_refused(ws, text, message):
    result = ws.run("elements", "--from", ws.write("thread.json", text))
    assert (result.code, message in result.err) == (1, True)
