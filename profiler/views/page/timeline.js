// One time axis, which can be zoomed, for the heap, the pauses and a lane for each kind of incident. Its stops are the
// collections and the incidents that belong to none.

const KINDS = { young: "young collection", full: "full collection", concurrent: "concurrent cycle" };

const LANES = [
  { name: "Promotion failures", noun: "promotion failure", style: "bad", has: stop => stop.promotion_failed },
  { name: "Evacuation failures", noun: "evacuation failure", style: "warn", has: stop => stop.evacuation_failed },
  { name: "Objects pinned", noun: "pins", style: "faint", has: stop => stop.pinned_objects > 0 },
  { name: "Unbalanced pins", style: "bad", has: stop => stop.imbalance },
  {
    name: "Classes unloaded",
    noun: "unloading",
    style: "good",
    has: stop => stop.unloading?.classes > 0 || stop.unloaded > 0,
  },
];

function timelineStops({ collections, class_unloading: { moments }, pins, recording }) {
  return [
    ...collections,
    ...pins.imbalances.map(row => ({ start_nanos: row.nanos, imbalance: row })),
    ...(recording.from_tenure ? [] : moments).map(row => ({ start_nanos: row.nanos, unloaded: row.classes })),
  ].sort((a, b) => a.start_nanos - b.start_nanos);
}

const heapPoints = collections =>
  collections
    .flatMap(each => [
      [each.start_nanos, each.used_before_bytes],
      [each.start_nanos + each.duration_nanos, each.used_after_bytes],
    ])
    .filter(([, size]) => size !== null)
    .sort(([a], [b]) => a - b);

// `describe` tells of the chosen stop.
function timeline(root, describe) {
  const HEAP = [26, 166],
    PAUSES = [210, 290],
    LANE = 42,
    REACH = 12,
    SHORTEST_NANOS = 1e5;
  const stops = timelineStops(root),
    lanes = LANES.filter(lane => stops.some(lane.has)),
    heap = heapPoints(root.collections);
  const start = Math.min(0, stops[0].start_nanos),
    bottom = PAUSES[1] + lanes.length * LANE;
  const end = Math.max(
    root.recording.duration_nanos,
    SHORTEST_NANOS,
    most(stops, stop => stop.start_nanos + (stop.duration_nanos ?? 0)),
  );
  const details = html("div", { class: "details", role: "status" }),
    band = svg("rect", { class: "band", y: 0, height: bottom });
  let from = start,
    to = end,
    frame,
    chosen,
    dragStart;
  const visible = () => stops.filter(stop => stop.start_nanos >= from && stop.start_nanos <= to);

  function draw(width) {
    frame = timeFrame(width, from, to);
    const shown = visible(),
      x = stop => frame.x(stop.start_nanos).toFixed(1);
    const points = heap.filter((_, i) => (heap[i + 1]?.[0] ?? end) >= from && (heap[i - 1]?.[0] ?? start) <= to);
    const thickness = `stroke-width:${shown.length * 4 > width ? 1.5 : 3}`;
    return svg(
      "svg",
      { width, height: bottom + 24, style: thickness },
      label(0, HEAP[0] - 14, heap.length > 0 ? "Heap in use" : "Heap in use: not recorded", "start", "title"),
      heap.length > 0 &&
        panel(
          frame,
          ...HEAP,
          most(points, ([, size]) => size),
          BYTE_UNITS,
          y =>
            curve(
              "young",
              points.map(([nanos, size]) => [frame.x(nanos), y(size)]),
              HEAP[1],
            ),
        ),
      label(0, PAUSES[0] - 14, "Longest pause of each collection", "start", "title"),
      panel(frame, ...PAUSES, most(shown, stop => stop.longest_pause_nanos) || 1e6, TIME_UNITS, y =>
        Object.keys(KINDS).map(kind =>
          path(
            `marks ${kind}`,
            shown
              .filter(stop => stop.kind === kind)
              .map(
                stop => `M${x(stop)},${PAUSES[1]}V${Math.min(y(stop.longest_pause_nanos), PAUSES[1] - 2).toFixed(1)}`,
              ),
          ),
        ),
      ),
      lanes.map((lane, i) => {
        const lower = PAUSES[1] + (i + 1) * LANE;
        return [
          label(0, lower - 17, lane.name, "start", "title"),
          rule(frame, lower),
          path(
            `marks lane ${lane.style}`,
            shown.filter(lane.has).map(stop => `M${x(stop)},${lower}v-12`),
          ),
        ];
      }),
      shown.includes(chosen) && path("cursor", [`M${x(chosen)},${HEAP[0]}V${bottom}`]),
      timeAxis(frame, bottom),
      band,
    );
  }

  function view(middle, span) {
    span = Math.min(end - start, Math.max(span, SHORTEST_NANOS));
    from = Math.max(start, Math.min(end - span, middle - span / 2));
    to = from + span;
    chart.redraw();
  }
  const zoom = factor => () =>
    view(visible().includes(chosen) ? chosen.start_nanos : (from + to) / 2, (to - from) * factor);
  const pan = step => () => view((from + to) / 2 + (step * (to - from)) / 2, to - from);
  const whole = () => view(0, Infinity);

  function choose(stop) {
    if (!stop) return;
    chosen = stop;
    refill(details, describe(stop));
    view(stop.start_nanos < from || stop.start_nanos > to ? stop.start_nanos : (from + to) / 2, to - from);
  }

  // The nearest in that lane, or among the pauses the tallest within reach.
  function stopAt(x, y) {
    const lane = lanes[Math.floor((y - PAUSES[1]) / LANE)],
      distance = stop => Math.abs(frame.x(stop.start_nanos) - x);
    const near = visible().filter(stop => stop.kind && distance(stop) < REACH && y > HEAP[1] && !lane);
    return near.length > 3
      ? best(near, stop => stop.longest_pause_nanos)
      : best(visible().filter(lane?.has ?? (stop => stop.kind)), stop => -distance(stop));
  }

  const endDrag = () => {
    dragStart = undefined;
    band.setAttribute("width", 0);
  };
  const stepping = steppingKeys(stops, () => chosen, choose);
  const chart = responsive(
    {
      class: "chart",
      tabindex: 0,
      role: "group",
      "aria-label": "Timeline. The arrow keys choose, and plus and minus zoom.",
      onkeydown: keys({ ...stepping, "+": zoom(0.5), "=": zoom(0.5), "-": zoom(2), 0: whole }),
      onpointerdown: event => {
        dragStart = offsetIn(chart, event)[0];
        chart.setPointerCapture(event.pointerId);
      },
      onpointercancel: endDrag,
      onpointermove: event => {
        const [x] = offsetIn(chart, event);
        if (dragStart !== undefined) fill(band, { x: Math.min(x, dragStart), width: Math.abs(x - dragStart) }, []);
      },
      onpointerup: event => {
        const [x, y] = offsetIn(chart, event),
          other = dragStart ?? x;
        endDrag();
        if (Math.abs(x - other) < REACH) choose(stopAt(x, y));
        else view(frame.nanosAt((x + other) / 2), Math.abs(frame.nanosAt(x) - frame.nanosAt(other)));
      },
    },
    draw,
  );

  const legend = Object.entries(KINDS).filter(([kind]) => stops.some(stop => stop.kind === kind));
  choose(
    stops.find(stop => stop.promotion_failed || stop.evacuation_failed) ??
      best(stops, stop => stop.longest_pause_nanos ?? 0),
  );
  return {
    choose,
    chart,
    nodes: [
      html(
        "div",
        { class: "controls" },
        button("Zoom in", zoom(0.5)),
        button("Zoom out", zoom(2)),
        button("Earlier", pan(-1)),
        button("Later", pan(1)),
        button("Whole run", whole),
        faint("or drag across the chart"),
      ),
      chart,
      html(
        "div",
        { class: "controls" },
        button("Previous", stepping.ArrowLeft),
        button("Next", stepping.ArrowRight),
        legend.map(([kind, name]) => html("span", { class: `legend ${kind}` }, name)),
      ),
      details,
    ],
  };
}
