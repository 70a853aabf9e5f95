/** Fills the table, if the page has one, and returns a function that makes a link to a session in it. */
function sessionTable(root) {
  const names = ["id", "started", "title", "prompts", "read", "relevant", "injections", "tokens", "citations"];
  const rows = (DATA.sessions ?? []).map((values, at) => ({
    ...Object.fromEntries(names.map((name, place) => [name, values[place]])),
    detail: DATA.details[at],
  }));
  const counted = (title, name) => ({ title, numeric: true, value: (row) => row[name], cell: (row) => number(row[name]) });
  const table =
    root &&
    dataTable(root, {
      rows,
      pageSize: 10,
      searchText: (row) => `${row.id} ${row.started} ${row.title}`,
      groups: [
        { title: "Missed a doc", test: (row) => row.read < row.relevant },
        { title: "With injections", test: (row) => row.injections },
        { title: "With citations", test: (row) => row.citations },
      ],
      detail: sessionDetail,
      columns: [
        { title: "Started", value: (row) => row.started, cell: (row) => el("span.nowrap", row.started) },
        {
          title: "First prompt",
          value: (row) => row.title || null,
          cell: (row) => (row.title ? el("div.title", row.title) : el("span.note", "no prompt")),
        },
        counted("Prompts", "prompts"),
        {
          title: "Entries read",
          numeric: true,
          value: (row) => (row.relevant ? row.read / row.relevant : null),
          cell: (row) => (row.relevant ? `${row.read} of ${row.relevant}` : el("span.note", "–")),
        },
        counted("Injections", "injections"),
        counted("Tokens", "tokens"),
        counted("Citations", "citations"),
      ],
    });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return (id) => {
    const link = el(byId.has(id) ? "button.link" : "code", /^[0-9a-f]{8}-/.test(id) ? id.slice(0, 8) : id);
    link.title = id;
    if (byId.has(id)) link.onclick = () => table.reveal(byId.get(id), id);
    return link;
  };
}

function sessionDetail({ id, relevant, injections, detail }) {
  const command = el("p.note", "All that it received: ", el("code", `recall manifest --verbose --session ${id}`));
  if (!detail) return [el("p", "To stay small, the page holds details only for the newer sessions."), command];
  const part = (title, shown, total, body) =>
    shown > 0 && [el("h4", title, total > shown && ` (the first ${shown} of ${number(total)})`), el("div.bounded", body)];
  const pairs = detail.pairs.map(([key, file, name]) => [key, el("code", file), outcome(name)]);
  const steps = detail.steps.map((step) => [
    el("span.nowrap", step.time),
    [el("div.nowrap", el(`i.dot.${step.layer}`), DATA.layers[step.layer]), el("code.place", step.hook)],
    [
      step.query && el("div.note", `Query: ${step.query}`),
      (step.items ?? []).map((item) => el("div.quote", item)),
      step.marks.map((mark) => el(mark === "cited" ? "span.tag.effective" : "span.tag", mark)),
    ],
    step.tokens == null ? "–" : number(step.tokens),
    step.score?.toFixed(2) ?? "–",
    step.ms == null ? "–" : `${number(step.ms)} ms`,
  ]);
  const quotes = detail.citations.map((passage) => el("blockquote", passage));
  const titles = ["Time", "Hook", "Injected", ">Tokens", ">Score", ">Took"];
  return [
    part("Relevant entries", pairs.length, relevant, plainTable(["Entry", "File", "Outcome"], pairs)),
    part("Hooks", steps.length, detail.stepCount, plainTable(titles, steps)),
    !steps.length && el("p.note", injections == null ? "Injections are not recorded." : "No hook injected anything."),
    part("Citations", quotes.length, quotes.length, quotes),
    command,
  ];
}
