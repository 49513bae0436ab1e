// The parts of a chart over time, in pixels. A frame is the time axis that its panels share.

const LEFT = 58,
  RIGHT = 8;

function timeFrame(width, from, to) {
  const span = width - LEFT - RIGHT;
  return {
    width,
    from,
    to,
    x: nanos => LEFT + ((nanos - from) / (to - from)) * span,
    nanosAt: x => from + ((x - LEFT) / span) * (to - from),
  };
}

const label = (x, y, text, anchor = "start", style = "") =>
  svg("text", { x, y, "text-anchor": anchor, class: style }, text);
const path = (style, steps) => svg("path", { class: style, d: steps.join("") });
const rule = (frame, y) => path("grid", [`M${LEFT},${y}H${frame.width - RIGHT}`]);

const timeAxis = (frame, y) =>
  svg(
    "g",
    { class: "axis" },
    timeTicks(frame.from, frame.to, Math.max(2, Math.floor((frame.width - LEFT) / 80))).map(({ at, label: text }) => {
      const x = frame.x(at),
        half = text.length * 4;
      return [path("grid", [`M${x},${y}v5`]), label(Math.min(x, frame.width - half), y + 18, text, "middle")];
    }),
  );

// Hides what lies outside the frame's time.
const clipped = (frame, ...children) =>
  svg(
    "svg",
    {
      x: LEFT - 4,
      width: frame.width - LEFT - RIGHT + 8,
      height: 2000,
      viewBox: `${LEFT - 4} 0 ${frame.width - LEFT - RIGHT + 8} 2000`,
    },
    children,
  );

// An amount's axis between two heights. `draw` gets its scale, and returns what stands on it.
function panel(frame, upper, lower, top, units, draw) {
  const marks = amountTicks(top, lower - upper > 100 ? 4 : 2, units);
  const y = amount => lower - (amount / marks.at(-1).at) * (lower - upper);
  return [
    svg(
      "g",
      { class: "axis" },
      marks.map(({ at, label: text }) => [rule(frame, y(at)), label(LEFT - 6, y(at) + 4, text, "end")]),
    ),
    clipped(frame, draw(y)),
  ];
}

function curve(style, points, baseline) {
  const line = points.map(([x, y]) => `L${x.toFixed(1)},${y.toFixed(1)}`).join("");
  return (
    points.length > 0 &&
    svg(
      "g",
      { class: style },
      path("area", [`M${points[0][0]},${baseline}`, line, `V${baseline}`]),
      path("line", ["M", line.slice(1)]),
    )
  );
}

// The keys that move a choice along a list.
const steppingKeys = (list, chosen, choose) => {
  const by = step => () => choose(list[Math.max(0, Math.min(list.length - 1, list.indexOf(chosen()) + step))]);
  return { ArrowLeft: by(-1), ArrowRight: by(1), Home: by(-Infinity), End: by(Infinity) };
};

const offsetIn = (node, event) => [
  event.clientX - node.getBoundingClientRect().left,
  event.clientY - node.getBoundingClientRect().top,
];

// A holder's size over time. It may be older than the recording, whose first chunks can have been dropped.
function growthChart({ history, verdict }) {
  const key = "count" in history[0] ? "count" : "bytes",
    start = Math.min(0, history[0].nanos);
  const points = history.map(point => ({ nanos: point.nanos - start, amount: point[key] ?? 0 }));
  const readout = html("p", { class: "faint", role: "status" });
  let chosen, frame;
  function choose(point) {
    chosen = point;
    refill(readout, `${(key === "count" ? count : bytes)(point.amount)} at ${moment(point.nanos)}`);
    chart.redraw();
  }
  const chart = responsive(
    {
      class: "chart",
      tabindex: 0,
      role: "group",
      "aria-label": "Growth. The arrow keys move along it.",
      onkeydown: keys(steppingKeys(points, () => chosen, choose)),
      onclick: event => choose(best(points, point => -Math.abs(frame.x(point.nanos) - offsetIn(chart, event)[0]))),
    },
    width => {
      frame = timeFrame(width, 0, Math.max(1e6, points.at(-1).nanos));
      return svg(
        "svg",
        { width, height: 160 },
        timeAxis(frame, 136),
        panel(
          frame,
          10,
          136,
          most(points, point => point.amount),
          key === "count" ? [[1, ""]] : BYTE_UNITS,
          y => [
            curve(
              verdict === "growing" ? "bad" : "young",
              points.map(point => [frame.x(point.nanos), y(point.amount)]),
              136,
            ),
            svg("circle", { class: "chosen", r: 3.5, cx: frame.x(chosen.nanos), cy: y(chosen.amount) }),
          ],
        ),
      );
    },
  );
  choose(points.at(-1));
  return [chart, readout];
}
