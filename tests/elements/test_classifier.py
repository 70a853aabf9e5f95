import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_lib.elements.classifier import classify_text
from recall_lib.elements.markup import badge_line
from recall_lib.elements.model import KINDS
from tests.elements import measure

ACTION_BADGE = badge_line(["action"])


def kinds(text):
    return "".join(kind[0] for kind in classify_text(text)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Requirements: a user must be able to sign in offline.", "k"),
        ("We decided on SQLite because it needs no server.", "k"),
        ("The latest design keeps the contest page.", "k"),
        ("A retry should be added, since the design allows it.", "k"),
        ("The design of test_login.py and error_page/ stays.", "k"),
        ("Implemented the token refresh in auth.py.", "a"),
        ("Exported hero.glb and recorded jump.wav.", "a"),
        ("New sprite sheet: player.png", "a"),
        ("Updated the nginx configuration.", "a"),
        ("```diff\n-a\n+b\n```", "a"),
        ("Login crashes with an empty password.", "j"),
        ("Test results: 41 passed.", "j"),
        ("My concern is the size of the download.", "j"),
        ("LGTM", "j"),
        ("```\nTraceback (most recent call last):\n```", "j"),
        ("Fixed the bug in the parser.", "aj"),
        ("Design: one queue for each user. I implemented it, and all tests pass.", "kaj"),
        ("> The login is broken\n\nWe decided to keep it.", "k"),
    ],
)
def test_whole_words_decide(text, expected):
    assert kinds(text) == expected


def test_a_badge_overrules_the_words():
    assert classify_text(f"{ACTION_BADGE}\nThis bug crashes the design.") == (("action",), "badge")
    assert kinds(f"{badge_line(['judgement', 'knowledge'])} Added it.") == "kj"


@pytest.mark.parametrize("form", ["> {}\n\n", "```\n{}\n```\n", "Write `{}`.\n"])
def test_a_quoted_badge_is_not_the_authors(form):
    assert classify_text(form.format(ACTION_BADGE) + "It is broken.") == (("judgement",), "classifier")


def test_a_text_without_cues_says_that_it_is_a_default():
    assert classify_text("The greatest debugger attests to it.") == (("knowledge",), "default")


@given(
    st.lists(st.sampled_from(["```", "~~~", "> ", "\n", "<!--", "-->", "`", "bug", "added", ACTION_BADGE]) | st.text())
)
def test_any_text_has_kinds_in_order(pieces):
    found = classify_text("".join(pieces))[0]
    assert found
    assert list(found) == [kind for kind in KINDS if kind in found]


@pytest.mark.e2e
def test_reaches_its_figure_on_held_out_turns(corpus, tmp_path):
    turns = measure.labelled_turns(corpus, tmp_path / "home", "held-out")
    ours, plain = (
        measure.macro_f1([(predict(turn), wanted) for _, turn, wanted in turns])
        for predict in (measure.by_classifier, measure.by_keywords)
    )
    assert len(turns) >= 150
    assert ours >= 0.8 > plain
