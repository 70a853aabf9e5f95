// Users' text only ever enters the page as text nodes, made here.

const DATA = JSON.parse(document.getElementById("data").textContent);

/** An element from "tag.class.class" and its children: nodes, strings or lists of them. Empty ones are skipped. */
function el(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function number(value) {
  return value == null ? el("span.note", "not recorded") : value.toLocaleString("en-US");
}

function outcome(name) {
  return el("span.outcome", el(`i.dot.${name}`), DATA.outcomes[name]);
}

/** A small table. A title that starts with ">" stands over a column of numbers. */
function plainTable(titles, rows) {
  const side = (at) => (titles[at].startsWith(">") ? ".r" : "");
  const head = el("tr", titles.map((title, at) => el(`th${side(at)}`, title.replace(">", ""))));
  return el("table.plain", head, rows.map((row) => el("tr", row.map((cell, at) => el(`td${side(at)}`, cell)))));
}
