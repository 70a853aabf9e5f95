"""Masks secrets before anything is written.

Only known shapes are masked. A rule on randomness would also take hashes, ids and paths, which searches need.
Patterns are tried only where a plain search has found their literal start; one pattern of many alternatives
would be the slowest part of a sync.
"""

import re
from functools import lru_cache

MASK = "[REDACTED]"
_SHORT = 400

_TOKENS = {
    "sk-": r"(?:(?:ant|proj|or|svcacct|admin)-[A-Za-z0-9_-]{20,}|[A-Za-z0-9]{20,})",
    "k_live_": r"[A-Za-z0-9]{16,}",
    "k_test_": r"[A-Za-z0-9]{16,}",
    "whsec_": r"[A-Za-z0-9+/]{24,}",
    "gh": r"[pousr]_[A-Za-z0-9]{20,}",
    "github_pat_": r"[A-Za-z0-9_]{20,}",
    "glpat-": r"[A-Za-z0-9_-]{20,}",
    "xox": r"[abeprs]-[A-Za-z0-9-]{10,}",
    "xapp-": r"\d-[A-Za-z0-9-]{10,}",
    "hooks.slack.com/services/": r"[A-Za-z0-9/]{20,}",
    "AKIA": r"[A-Z0-9]{16}\b",
    "ASIA": r"[A-Z0-9]{16}\b",
    "AIza": r"[A-Za-z0-9_-]{30,}",
    "ya29.": r"[A-Za-z0-9_-]{20,}",
    "GOCSPX-": r"[A-Za-z0-9_-]{20,}",
    "npm_": r"[A-Za-z0-9]{30,}",
    "pypi-": r"AgE[A-Za-z0-9_-]{30,}",
    "hf_": r"[A-Za-z0-9]{30,}",
    "dop_v1_": r"[a-f0-9]{40,}",
    "SG.": r"[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,}",
    "eyJ": r"[A-Za-z0-9_-]{8,2000}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}",
}
_VENDORS = [
    (literal, re.compile(("[sr]" if literal[0] == "k" else "(?<![A-Za-z0-9])") + re.escape(literal) + rest))
    for literal, rest in _TOKENS.items()
]
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----|(?:[\s>]|\\n|[\w-]+: .*|[A-Za-z0-9+/=]{16,})*+)"
)
_URL_PASSWORD = re.compile(r"(://[^\s:/@\"']{0,200}:)(?!\d+/)[^\s/\"']{1,200}(?=@[\w\[])")
_NAMES = ("passw", "passphrase", "pwd", "_pass", "secret", "token", "key", "credential", "authorization", "bearer")
_NAME = re.compile(
    r"(?:passw(?:or)?d|passphrase|(?<=[a-z]_)pwd|_pass|secret|token|credentials?|authorization|"
    r"(?:(?<=api)|(?<=api[_ -])|(?<=access)|(?<=(?:access|secret|master|client)[_-])|(?<=secret)|(?<=private)"
    r"|(?<=(?:private|signing|license)[_-])|(?<=encryption[_-])|(?<=account)|(?<=auth[_-]))key(?:_base)?)",
    re.IGNORECASE,
)
_ASSIGNED = re.compile(
    rf"(?:{_NAME.pattern}(?P<sign>\\?[\"'`*]{{0,2}}[ \t]{{0,8}}"
    rf"(?::[ ]?str(?:ing)?[ ]?=|:=|=>|[:=](?![:=]))[ \t*]{{0,8}}"
    r"|[ ](?:is[ ])?)|(?P<bearer>bearer[ ]))"
    r"(?:(?:bearer|basic|token)[ ])?"
    r"(?:\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){1,2000}+)|(?P<bare>[^\s\"'`,;&\\]{1,2000}+))",
    re.IGNORECASE,
)
_FIELD = re.compile(rf"{_NAME.pattern}$", re.IGNORECASE)
_NOT_A_VALUE = re.compile(
    r"[$%][{(]|\$[A-Z_]+$|\$[a-z_]+$|[<{(\[*…]|\.{0,2}/[\w.-]+/|~/|\.{3}|[A-Za-z]:[\\/]|https?://"
    r"|(?:[\w.-]++/)++[\w-]++(?:\.[a-z]{1,5})++$|[\w-]++\.(?:md|json|pem|txt|ya?ml)$"
)
_CODE = re.compile(r"[A-Za-z_][\w.:]*(?:[(\[<].*|[)\]}>:!?]*)|\d{1,7}\W*")
_TYPE_OR_WORD = re.compile(r"(?i:str|string|none|null|nil|true|false|undefined|bool|int|any|required|optional)\W*")


def mask(text: str, field: str = "") -> str:
    """The text with its secrets replaced. `field` is the name that it is stored under, as in `{"password": …}`."""
    if len(text) < 4:
        return text
    if field and _is_secret_field(field) and not _NOT_A_VALUE.match(text):
        return MASK
    return _mask_short(text) if len(text) <= _SHORT else _mask_text(text)


@lru_cache(maxsize=1024)
def _is_secret_field(field: str) -> bool:
    return _FIELD.search(field[-40:]) is not None


@lru_cache(maxsize=16_384)
def _mask_short(text: str) -> str:
    """Paths, hook commands and to-do items come up again and again."""
    return _mask_text(text)


def _mask_text(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    if "@" in text and "://" in text:
        text = _URL_PASSWORD.sub(rf"\1{MASK}", text)
    for literal, pattern in _VENDORS:
        if literal in text:
            text = _replace_at(text, literal, pattern)
    lowered = text.lower() if text.isascii() else text.encode("ascii", "replace").decode().lower()
    names = [name for name in _NAMES if name in lowered]
    return _mask_assignments(text, lowered, names) if names else text


def _replace_at(text: str, literal: str, pattern: re.Pattern[str]) -> str:
    kept, done, at = [], 0, text.find(literal)
    while at >= 0:
        start = at - 1 if literal[0] == "k" else at
        if start >= done and (found := pattern.match(text, start)):
            kept += [text[done:start], MASK]
            done = found.end()
        at = text.find(literal, max(at + 1, done))
    return "".join([*kept, text[done:]]) if kept else text


def _mask_assignments(text: str, lowered: str, names: list[str]) -> str:
    spans = []
    for name in names:
        at = lowered.find(name)
        while at >= 0:
            found = _ASSIGNED.match(text, at)
            if found and _is_secret(found, text):
                spans.append(found.span("quoted" if found["quote"] else "bare"))
            at = lowered.find(name, at + 1)
    kept, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            kept += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*kept, text[done:]])


def _is_secret(found: re.Match[str], text: str) -> bool:
    """Whether the value after a secret's name is a secret, and not code, a placeholder, a path or the next word."""
    value = found["quoted"] or found["bare"]
    if _NOT_A_VALUE.match(value) or _TYPE_OR_WORD.fullmatch(value):
        return False
    name = text[found.start() : found.end() if found["bearer"] else found.start("sign")]
    password = "pass" in name.lower() or "pwd" in name.lower()
    sign = (found["sign"] or "").strip()
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and "(" not in value
    if sign in ("", "is"):
        flag = text[max(0, found.start() - 24) : found.start()].rpartition(" ")[2].startswith("--")
        if flag:
            return len(value) >= 4 and not value.startswith("-") and (password or mixed or len(value) >= 16)
        if found["bearer"]:
            return len(value) >= 12 and (mixed or len(value) >= 20)
        return sign == "is" and mixed and len(value) >= (6 if password else 16)
    if found["quote"]:
        return password or (len(value) >= 6 and " " not in value)
    if name.isupper() and sign == "=" and found["sign"] == sign:
        return password or len(value) >= 6  # an environment variable
    if not _CODE.fullmatch(value):
        return len(value) >= (4 if password else 8) and value.isascii() and (password or mixed or "/" not in value)
    if any(char in value for char in "_.([<") and not (mixed and len(value) >= 16 and "." not in value):
        return password and mixed
    if password:
        ends_line = text[found.end() : found.end() + 1] in ("", "\n", "\r", "&", ";")
        return mixed or (len(value) >= 4 and value.lower() != name.lower() and (ends_line or found["sign"] == "="))
    return (mixed and len(value) >= 8) or len(value) >= 32
