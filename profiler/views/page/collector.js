// The collections, their copy failures, pins and the unloading of classes.

let showCollection; // Chooses one on the timeline, and goes there.

const collectionLink = row => button(`GC(${row.gc_id})`, () => showCollection(row), "link");
const heapChange = row => [
  orUnknown(bytes, row.used_before_bytes),
  row.used_after_bytes !== null && ` → ${bytes(row.used_after_bytes)}`,
];

const failureFacts = failure => [
  ["Stayed in place", counted(failure.objects, "object")],
  ["In all", bytes(failure.total_bytes)],
  ["First", bytes(failure.first_bytes)],
  ["Smallest", bytes(failure.smallest_bytes)],
  [
    "Cause",
    gap("failure_causes") ??
      (failure.causes.map(row => `${row.cause} (${count(row.objects)})`).join(", ") || faint("not recorded")),
  ],
];

const failureRecord = (name, style, failure) =>
  failure && [
    html("h4", { class: style }, name),
    facts([
      ...failureFacts(failure),
      failure.classes.length > 0 && [
        "Largest classes",
        failure.classes.map((row, i) => [i > 0 && ", ", brief(row.class), ` ${bytes(row.bytes)}`]),
      ],
    ]),
  ];

const unloadingRecord = it =>
  it && [
    html("h4", {}, `Unloading, in ${duration(it.duration_nanos)}`),
    facts([
      ["Loaders", `${count(it.loaders)} of ${counted(it.candidates, "candidate")}`],
      ["Classes", `${count(it.classes)} (${count(it.hidden_classes)} hidden)`],
      ["Setup", duration(it.setup_nanos)],
      ["Scan", duration(it.scan_nanos)],
      ["Post", duration(it.post_nanos)],
      ["Lock wait", duration(it.lock_wait_nanos)],
    ]),
  ];

function describeStop(stop) {
  const at = `at ${moment(stop.start_nanos)}`,
    pin = stop.imbalance;
  if (stop.unloaded) return heading(`${counted(stop.unloaded, "class", "classes")} had unloaded, as recorded ${at}`);
  if (pin) return [heading(`${counted(pin.count, "pin")} ${pin.problem}, as recorded ${at}`), code(pin.site)];
  return [
    heading(`GC(${stop.gc_id}): ${KINDS[stop.kind]} ${at}`),
    facts([
      ["Cause", orUnknown(String, stop.cause)],
      ["Longest pause", duration(stop.longest_pause_nanos)],
      stop.kind === "concurrent" && ["All its pauses", duration(stop.pause_nanos)],
      stop.kind === "concurrent" && ["Whole cycle", duration(stop.duration_nanos)],
      ["Heap", heapChange(stop)],
      ["Collector", orUnknown(String, stop.name)],
      stop.pinned_objects > 0 && ["Pinned", counted(stop.pinned_objects, "object")],
    ]),
    failureRecord("Promotion failure", "bad", stop.promotion_failure),
    failureRecord("Evacuation failure", "warn", stop.evacuation_failure),
    unloadingRecord(stop.unloading),
  ];
}

function timelineSection(root) {
  const { collections, gc } = root,
    incidents = row => LANES.filter(lane => lane.has(row));
  if (collections.length === 0) return note("Collections: ", gap("collections") ?? "none");
  const { nodes, choose, chart } = timeline(root, describeStop);
  showCollection = row => {
    choose(row);
    document.getElementById("timeline").scrollIntoView();
    chart.focus({ preventScroll: true });
  };
  return [
    gapNote("The heap", "heap"),
    card(nodes),
    card(
      heading(`${counted(gc.collections, "collection")}, which paused the program for ${duration(gc.pause_nanos)}`),
      collections.length < gc.collections &&
        note("The chart and the list have the longest pause or the failure of each stretch of the run."),
      table(
        [
          column(
            "Collection",
            row => [collectionLink(row), ` ${row.kind}`, incidents(row).map(lane => tag(lane.style, lane.noun))],
            row => row.gc_id,
          ),
          column(
            "Cause",
            row => orUnknown(String, row.cause),
            row => row.cause ?? "",
          ),
          numbers("Time", row => row.start_nanos, moment),
          numbers("Longest pause", row => row.longest_pause_nanos, duration),
          numbers("Heap before", row => row.used_before_bytes, bytes),
          numbers("Heap after", row => row.used_after_bytes, bytes),
        ],
        collections,
        { more: gc.collections - collections.length, filter: "Filter by kind, cause or incident" },
      ),
    ),
  ];
}

function failureCard(name, style, key) {
  const failures = data[key],
    { classes, sites, threads, advice = [] } = failures;
  if (!failures.collections) return note(`${name} failures: `, gap(key) ?? "none");
  const first = data.collections.find(row => row[key.replace("failures", "failed")]);
  return html(
    "div",
    { class: `card edge-${style}` },
    heading(
      `${name} failed in ${counted(failures.collections, "collection")}`,
      first && [failures.collections > 1 ? ", such as " : ", ", collectionLink(first)],
    ),
    facts([
      ...failureFacts(failures),
      threads.length > 0 && [
        "Thread",
        threads
          .slice(0, 3)
          .map(row => row.thread ?? "unknown")
          .join(", "),
        threads.length > 3 && " and others",
      ],
    ]),
    advice.map((row, i) => html("p", {}, `${i ? "Or" : "Avoid it"} with ${row.change}: `, code(row.options))),
    sites.length > 0 && sitesTable("What found no room was allocated in", sites, failures.more_sites),
    classes.length > 0 &&
      table(
        [
          column(
            "Class",
            row => brief(row.class),
            row => row.class,
          ),
          numbers("Size", row => row.bytes, bytes),
          shares(row => row.percent),
        ],
        classes,
        { more: failures.more_classes, first: 5 },
      ),
  );
}

const failuresSection = () => [
  failureCard("Promotion", "bad", "promotion_failures"),
  failureCard("Evacuation", "warn", "evacuation_failures"),
];

function pinsSection({ pins }) {
  const text = (name, key, format) =>
    column(
      name,
      row => format(row[key]),
      row => row[key] ?? "",
    );
  return (
    gapNote("Pins", "pins") ??
    card(
      facts([
        ["Taken", count(pins.taken)],
        ["Released", count(pins.released)],
        ["Most objects pinned in a collection", count(pins.most_pinned_objects)],
      ]),
      pins.imbalances.length > 0 &&
        table(
          [
            text("Native method", "site", code),
            text("Unbalanced", "problem", problem => html("span", { class: "bad" }, problem)),
            text("Class", "class", brief),
            text("Thread", "thread", name => name),
            numbers("Pins", row => row.count),
          ],
          pins.imbalances,
          { more: pins.more_imbalances },
        ),
    )
  );
}

function classesSection({ class_unloading: gone, classes_loaded: loaded, collections }) {
  const unloaders = collections.filter(row => row.unloading?.classes > 0);
  return card(
    facts([
      ["Loaded", gap("classes") ?? count(loaded)],
      [
        "Unloaded",
        gap("unloaded_classes") ?? count(gone.classes),
        gone.counted_until_nanos !== null && ` by ${moment(gone.counted_until_nanos)}, the last count`,
      ],
      gone.hidden_classes !== null && ["Hidden classes unloaded", count(gone.hidden_classes)],
      ["Loaders unloaded", gap("unloaded_loaders") ?? count(gone.loaders)],
    ]),
    unloaders.length > 0
      ? table(
          [
            column("Unloaded in", collectionLink, row => row.gc_id),
            numbers("Time", row => row.start_nanos, moment),
            numbers("Classes", row => row.unloading.classes),
            numbers("Loaders", row => row.unloading.loaders),
            numbers("Took", row => row.unloading.duration_nanos, duration),
          ],
          unloaders,
          { first: 5 },
        )
      : gone.moments.length > 0 &&
          table(
            [
              column(
                "Unloaded by",
                row => moment(row.nanos),
                row => row.nanos,
              ),
              numbers("Classes", row => row.classes),
            ],
            gone.moments,
            { first: 5 },
          ),
  );
}
