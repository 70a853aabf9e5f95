const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  drawCharts();
}

async function start() {
  setTheme(prefersDark.matches);
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  document.getElementById("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
  const sessionLink = sessionTable(document.querySelector('[data-table="sessions"]'));
  if (DATA.entries) entryTable(document.querySelector('[data-table="entries"]'), sessionLink);
  if (DATA.charts) await loadPlotly().then(drawCharts);
  document.body.dataset.ready = "";
}

start();
