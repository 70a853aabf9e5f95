// Plotly reads tags in its labels, so no chart is given any of the user's text.

const DAY = 86400000;

async function loadPlotly() {
  const packed = Uint8Array.from(atob(document.getElementById("plotly").textContent), (char) => char.charCodeAt(0));
  const source = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(el("script", await new Response(source).text()));
}

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** A date axis with room round its ends, and no ticks between the days or weeks that have data. */
function dateAxis(days, step) {
  const times = days.map(Date.parse);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const margin = Math.max(0.7 * step, (5 * step - (last - first)) / 2);
  return {
    type: "date",
    range: [first - margin, last + margin].map((time) => new Date(time).toISOString()),
    tickformat: last - first > 300 * DAY ? "%b %-d, %Y" : "%b %-d",
    hoverformat: "%Y-%m-%d",
    tick0: days[0],
    dtick: step * Math.max(1, Math.ceil((last - first) / step / 7)),
  };
}

function periodsWith(name) {
  const periods = DATA.periods.filter((period) => period[name] != null);
  const x = periods.map((period) => period.day);
  const step = DATA.period === "week" ? 7 * DAY : DAY;
  return { x, y: periods.map((period) => period[name]), step, xaxis: dateAxis(x, step) };
}

const CHARTS = {
  weeks() {
    const sides = [["baseline", "Baseline", "grey"], ["with_index", "With the index", "accent"]];
    const traces = sides.flatMap(([side, name, tone]) => {
      const weeks = DATA.weeks.filter((week) => week.side === side);
      // The week in which the index came has both sides, so they stand a day apart from its middle.
      const shift = (day) => (DATA.weeks.filter((week) => week.day === day).length - 1) * (side === "baseline" ? -DAY : DAY);
      const x = weeks.map(({ day }) => new Date(Date.parse(day) + shift(day)).toISOString());
      const [low, high] = [0, 1].map((end) => weeks.map((week) => week.interval[end]));
      const intervals = {
        type: "bar", x, base: low, y: high.map((top, at) => top - low[at]), width: Math.min(Math.max(DATA.weeks.length / 6, 0.8), 1.8) * DAY,
        marker: { color: colour(tone), opacity: 0.16, cornerradius: "50%" }, hoverinfo: "skip", showlegend: false,
      };
      const line = {
        name, x, y: weeks.map((week) => week.recall), text: weeks.map((week) => week.label), mode: "lines+markers",
        line: { color: colour(tone), width: 2.5 }, marker: { size: 8 }, hovertemplate: "%{text}<extra></extra>",
      };
      return weeks.length ? [intervals, line] : [];
    });
    const xaxis = dateAxis(DATA.weeks.map((week) => week.day), 7 * DAY);
    return { traces, xaxis, yaxis: { range: [-0.04, 1.04], tickformat: ".0%", dtick: 0.25 }, showlegend: true, barmode: "overlay" };
  },

  tokens() {
    const traces = Object.entries(DATA.layers).map(([layer, name]) => ({
      type: "bar", name, x: DATA.days.map((day) => day.day), y: DATA.days.map((day) => day.tokens[layer] ?? null),
      width: 0.8 * DAY, marker: { color: colour(layer), line: { width: 0 } }, hovertemplate: "%{y:,} tokens",
    }));
    const xaxis = dateAxis(DATA.days.map((day) => day.day), DAY);
    return { traces, xaxis, yaxis: { tickformat: "~s" }, barmode: "stack", showlegend: true, hovermode: "x unified" };
  },

  relevance() {
    const { x, y, xaxis } = periodsWith("relevance");
    const line = { color: colour("accent"), width: 2.5 };
    const traces = [{ x, y, mode: "lines+markers", line, marker: { size: 7 }, hovertemplate: "%{x}: %{y:.2f}<extra></extra>" }];
    const yaxis = { range: [0, 1.02], tickvals: [0, 0.3, 0.7, 1], ticktext: ["0", "partial 0.3", "strong 0.7", "1"] };
    return { traces, xaxis, yaxis };
  },

  histogram() {
    const bins = DATA.histogram.map((_, at) => at);
    const traces = [{
      type: "bar", x: bins.map((at) => at / 10 + 0.05), y: DATA.histogram, width: 0.085,
      marker: { color: bins.map((at) => colour(at >= 7 ? "direct" : at >= 3 ? "search_then_read" : "grey")), cornerradius: 3 },
      customdata: bins.map((at) => `${(at / 10).toFixed(1)}–${((at + 1) / 10).toFixed(1)}`),
      hovertemplate: "%{customdata}: %{y:,} lookups<extra></extra>",
    }];
    const yaxis = Math.max(...DATA.histogram) < 6 ? { dtick: 1 } : {};
    return { traces, xaxis: { range: [0, 1], tickvals: [0, 0.3, 0.7, 1] }, yaxis };
  },

  citations() {
    const { x, y, step, xaxis } = periodsWith("citation_rate");
    const marker = { color: colour("accent"), cornerradius: 3 };
    const traces = [{ type: "bar", x, y, width: 0.45 * step, marker, hovertemplate: "%{x}: %{y:.1%}<extra></extra>" }];
    return { traces, xaxis, yaxis: { tickformat: ".1~%" } };
  },
};

async function drawCharts() {
  if (!window.Plotly) return;
  for (const node of document.querySelectorAll("[data-chart]")) {
    const { traces, xaxis, yaxis, ...rest } = CHARTS[node.dataset.chart]();
    const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: colour("line"), ticklabelstandoff: 6 };
    const layout = {
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("muted") },
      margin: { l: 8, r: 8, t: 8, b: 8 },
      showlegend: false,
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom", traceorder: "normal" },
      hoverlabel: { bgcolor: colour("card"), bordercolor: colour("line"), font: { color: colour("ink") } },
      xaxis: { ...axis, showgrid: false, ...xaxis },
      yaxis: { ...axis, nticks: 6, ...yaxis },
      ...rest,
    };
    await Plotly.react(node, traces, layout, { displayModeBar: false, responsive: true });
  }
}
