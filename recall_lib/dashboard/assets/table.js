/**
 * A table that sorts, filters and opens its rows, and draws only as many as are asked for.
 * A column is {title, value, cell, numeric}; a group is {title, test}.
 */
function dataTable(root, { rows, columns, groups, searchText, detail, pageSize }) {
  const [input, chips, tally, head, body, more] = ["input", ".chips", ".tally", "thead", "tbody", ".more"].map(
    (selector) => root.querySelector(selector),
  );
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const texts = new Map(rows.map((row) => [row, fold(searchText(row))]));
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const all = { title: "All", test: () => true };
  const opened = new Set();
  const state = { group: all, column: null, descending: false, shown: pageSize };

  function change(values) {
    Object.assign(state, { shown: pageSize }, values);
    draw();
  }

  function compare(one, other) {
    const [a, b] = [state.column.value(one), state.column.value(other)];
    if (a == null || b == null) return (a == null) - (b == null); // what has no value stays last both ways
    return (state.column.numeric ? a - b : collator.compare(a, b)) * (state.descending ? -1 : 1);
  }

  function line(row) {
    const toggle = el("button.toggle");
    const cells = columns.map((column) => el(column.numeric ? "td.r" : "td", column.cell(row)));
    const node = el("tr.row", el("td", toggle), cells);
    let panel = null;
    const update = () => {
      panel?.remove();
      panel = opened.has(row) ? el("tr.detail", el("td", detail(row))) : null;
      if (panel) panel.firstChild.colSpan = columns.length + 1;
      if (panel) node.after(panel);
      toggle.setAttribute("aria-expanded", String(Boolean(panel)));
    };
    toggle.setAttribute("aria-label", "Details");
    node.onclick = (event) => {
      if (event.target !== toggle && String(getSelection())) return; // the user is selecting text
      if (!opened.delete(row)) opened.add(row);
      update();
    };
    body.append(node);
    update();
  }

  function draw() {
    const words = fold(input.value).split(/\s+/);
    const found = rows.filter((row) => state.group.test(row) && words.every((word) => texts.get(row).includes(word)));
    if (state.column) found.sort(compare);
    body.replaceChildren();
    found.slice(0, state.shown).forEach(line);
    if (!found.length) {
      body.append(el("tr", el("td.none", "Nothing matches.")));
      body.querySelector("td").colSpan = columns.length + 1;
    }
    tally.textContent = `${number(Math.min(found.length, state.shown))} of ${number(found.length)}`;
    more.hidden = found.length <= state.shown;
    headers.forEach((header, at) => {
      const order = state.descending ? "descending" : "ascending";
      header.setAttribute("aria-sort", columns[at] === state.column ? order : "none");
    });
    for (const [group, chip] of buttons) chip.setAttribute("aria-pressed", String(group === state.group));
  }

  const headers = columns.map((column) => {
    const header = el(column.numeric ? "th.r" : "th", el("button", column.title));
    header.onclick = () => change({ column, descending: column === state.column ? !state.descending : column.numeric });
    return header;
  });
  const buttons = [all, ...groups].flatMap((group) => {
    const size = rows.filter(group.test).length;
    const chip = el("button", group.title, el("span", number(size)));
    chip.onclick = () => change({ group });
    return size ? [[group, chip]] : [];
  });
  head.append(el("tr", el("td"), headers));
  if (buttons.length > 1) chips.append(...buttons.map(([, chip]) => chip));
  input.oninput = () => change({});
  more.textContent = "Show more";
  more.onclick = () => change({ shown: state.shown + 100 });
  draw();

  return {
    /** Bring one row into view, opened, by filtering for a text that it has. */
    reveal(row, text) {
      input.value = text;
      opened.add(row);
      change({ group: all });
      root.scrollIntoView();
    },
  };
}
