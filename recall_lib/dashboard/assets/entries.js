const VERDICTS = { effective: "Effective", ignored: "Ignored", unclear: "Unclear", never_relevant: "Never relevant" };

/** `sessionLink` makes the node for a session's id. */
function entryTable(root, sessionLink) {
  const verdicts = Object.keys(VERDICTS);
  dataTable(root, {
    rows: DATA.entries,
    pageSize: 12,
    searchText: (entry) => `${entry.key} ${entry.description} ${entry.file} ${verdictOf(entry)}`,
    groups: verdicts.map((name) => ({ title: VERDICTS[name], test: (entry) => entry.verdict === name })),
    detail: (entry) => entryEvidence(entry, sessionLink),
    columns: [
      {
        title: "Entry",
        value: (entry) => entry.key,
        cell: (entry) => [
          el("div.name", entry.key),
          el("code.file", entry.file),
          entry.broken && el("span.tag.ignored", "target missing"),
        ],
      },
      { title: "Relevant", numeric: true, value: (entry) => entry.pairs, cell: (entry) => number(entry.pairs) },
      { title: "Read", numeric: true, value: (entry) => entry.read, cell: (entry) => number(entry.read) },
      { title: "Direct", numeric: true, value: (entry) => entry.direct, cell: (entry) => number(entry.direct) },
      { title: "Recall", numeric: true, value: (entry) => entry.recall, cell: recallCell },
      {
        title: "Verdict",
        value: (entry) => String(verdicts.indexOf(entry.verdict)),
        cell: (entry) => el(`span.tag.${entry.verdict}`, verdictOf(entry)),
      },
    ],
  });
}

function verdictOf(entry) {
  if (!entry.pairs && entry.excluded) return "No fair chance yet";
  return VERDICTS[entry.verdict] + (entry.leaning ? `, leans ${entry.leaning}` : "");
}

function recallCell(entry) {
  if (entry.recall == null) return el("div.recall", el("span.note", "–"));
  const [span, point] = [el("i"), el("b")];
  span.style.left = `${entry.interval[0] * 100}%`;
  span.style.width = `${(entry.interval[1] - entry.interval[0]) * 100}%`;
  point.style.left = `${entry.recall * 100}%`;
  const parts = [el("strong", entry.percent), el("div.scale", span, point), el("span.note", entry.range)];
  return el(`div.recall.${entry.verdict}`, parts);
}

function entryEvidence(entry, sessionLink) {
  const about = el("p", el("span.note", `${entry.place}: `), entry.description || entry.key);
  const command = el("code", "recall explain KEY");
  if (!(entry.id in DATA.evidence)) return [about, el("p.note", "The page has no room for this evidence: ", command)];
  const [total, pairs] = DATA.evidence[entry.id];
  if (!total) return [about, el("p.note", "No session was about this, which says nothing against the entry.")];
  const rows = pairs.map((pair) => [
    [el("div.nowrap", pair.day), sessionLink(pair.session)],
    [
      pair.prompt ? el("div.quote", highlighted(pair.prompt, pair.words)) : `Worked on: ${pair.words.join(", ")}`,
      pair.place && placeNote(...pair.place),
    ],
    pair.score.toFixed(2),
    [outcome(pair.outcome), el("div", pair.remarks.map((remark) => el("span.tag", remark)))],
  ]);
  const rest = total > pairs.length && el("p.note", `The newest ${pairs.length} of ${number(total)}. For all: `, command);
  return [about, el("div.bounded", plainTable(["Session", "Prompt", ">Score", "Outcome"], rows)), rest];
}

function placeNote(path, line, what) {
  const note = el("div.place", `${what} at line ${line} of ${path.split(/[\\/]/).pop()}`);
  note.title = path;
  return note;
}

function highlighted(text, words) {
  return text.split(/([\p{L}\p{N}]+)/u).map((part) => (words.includes(part.toLowerCase()) ? el("mark", part) : part));
}
