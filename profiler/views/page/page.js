// Puts the page together: what went wrong comes first, among the tiles and among the sections.

// Each is [section, name, value, style].
function troubles({
  verdict,
  leaks,
  leak_search: search,
  promotion_failures: promotion,
  evacuation_failures: evacuation,
  pins,
}) {
  return [
    search?.out_of_memory && ["leaks", "Memory", "ran out", "bad"],
    verdict === "leak" && ["leaks", "Leaks", count(leaks.length), "bad"],
    promotion?.collections > 0 && [
      "copy-failures",
      "Promotion failed",
      `in ${counted(promotion.collections, "collection")}`,
      "bad",
    ],
    pins?.imbalances.length > 0 && ["pins", "Pins", "unbalanced", "bad"],
    evacuation?.collections > 0 && [
      "copy-failures",
      "Evacuation failed",
      `in ${counted(evacuation.collections, "collection")}`,
      "warn",
    ],
    verdict === "undecided" && search.searched && ["leaks", "Leaks", "undecided", "warn"],
  ].filter(Boolean);
}

function tiles({ gc, verdict, leak_search: search, collections, heap_tree: tree }, problems) {
  const tile = (section, name, value, style = "", more = {}) =>
    jump(section, { class: `card edge-${style}`, ...more }, faint(name), html("b", { class: style }, value));
  const longest = event => {
    event.preventDefault();
    showCollection(best(collections, row => row.longest_pause_nanos));
  };
  return html(
    "div",
    { class: "tiles" },
    problems.map(problem => tile(...problem)),
    verdict === "clean" && tile("leaks", "Leaks", "none found", problems.length > 0 ? "" : "good"),
    search?.live_bytes > 0 && tile(tree ? "who-retains-what" : "leaks", "Alive", bytes(search.live_bytes)),
    gc && [
      tile("allocation", "Allocated", orUnknown(bytes, gc.allocated_bytes)),
      tile("timeline", "Collections", gc.collections === 0 ? "none" : orUnknown(count, gc.collections)),
      gc.collections > 0 &&
        tile("timeline", "Longest pause", duration(gc.longest_pause_nanos), "", { onclick: longest }),
    ],
  );
}

function about({
  vm,
  vm_version: version,
  duration_nanos: nanos,
  earlier_nanos: earlier,
  begins_late: late,
  complete,
}) {
  return [
    note(
      `${duration(nanos)} on ${vm ? `${vm} ${version?.match(/^[\d.]+|(?<=VM \()[^)]*/)?.[0] ?? ""}`.trim() : "a VM that the file does not name"}.`,
      late &&
        earlier !== null &&
        ` The file begins ${duration(earlier)} into the run. Counts of classes and pins include that time.`,
    ),
    !complete && html("p", { class: "bad" }, "The recording is incomplete; this is what could be read."),
  ];
}

function drawPage() {
  const problems = troubles(data),
    troubled = new Set(problems.map(([id]) => id));
  const ofHeap = [
    ["Leaks", leaksSection],
    ["Class loaders", loadersSection],
    ["Who retains what", retainedSection],
  ];
  const ofRun = [
    ["Timeline", timelineSection],
    ["Copy failures", failuresSection],
    ["Allocation", allocationSection],
    ["Hot methods", methodsSection],
    ["Classes", classesSection],
    ["Pins", pinsSection],
  ];
  const order = !data.recording ? ofHeap : data.view === "leaks" ? [...ofHeap, ...ofRun] : [...ofRun, ...ofHeap];
  const first = [data.view === "types" && "type-profiles", ...troubled, troubled.has("leaks") && "who-retains-what"];
  const rank = ({ id }) => (first.includes(id) ? first.indexOf(id) : first.length);
  const sections = [...order, ["Type profiles", typesSection]]
    .map(([name, build]) => ({ name, id: name.toLowerCase().replaceAll(" ", "-"), body: build(data) }))
    .filter(section => section.body)
    .sort((a, b) => rank(a) - rank(b));

  document.title = `tenure ${data.view} ${data.title}`;
  document.body.append(
    html(
      "main",
      {},
      html("h1", {}, faint(`tenure ${data.view} `), breakable(data.title)),
      data.recording && about(data.recording),
      tiles(data, problems),
      html(
        "nav",
        {},
        sections.map(({ name, id }) => jump(id, {}, name)),
      ),
      sections.map(({ name, id, body }) => html("section", { id, tabindex: -1 }, html("h2", {}, name), body)),
    ),
  );
}

drawPage();
