// Where time and memory went, and which classes each site met.

const isJdk = name => /^(java|javax|jdk|sun|com\.sun)\.|^\(|^all$/.test(name);

// Returns its elements, and a function that searches it.
function flameGraph(title, rows, measure, format) {
  const nodes = plant(rows),
    root = nodes[0],
    found = html("div", { class: "found" });
  const undrawn = root.amount - sum(nodes, node => node.own);
  let matches = () => false;
  const nameOf = node => shorten(node.name);
  const graph = icicle(root, {
    title,
    format,
    nameOf,
    styleOf: node => (matches(node) ? "match" : isJdk(node.name) ? "library" : ""),
    describe(node, link) {
      const rest = node.amount - node.own - sum(node.children, child => child.amount);
      return (
        node.parent && [
          note(
            `In itself: ${format(node.own)}.`,
            rest > 0 && ` In calls too small or too deep to draw: ${format(rest)}.`,
          ),
          node.children.length > 0 &&
            table([column("It calls", link, nameOf), ...amountColumns(measure, format, node.amount)], node.children, {
              first: 5,
            }),
        ]
      );
    },
  });

  // A match below another would count twice.
  function search(text) {
    const words = text.toLowerCase().match(/\S+/g),
      exact = nodes.some(node => node.name === text);
    matches = node =>
      node.parent && (exact ? node.name === text : words?.every(word => node.name.toLowerCase().includes(word)));
    const outermost = node => (matches(node) ? [node] : node.children.flatMap(outermost));
    const hits = outermost(root),
      total = sum(hits, node => node.amount);
    const callers = totals(
      hits.map(node => ({ name: node.depth > 1 ? node.parent.name : "(start of the thread)", amount: node.amount })),
    );
    refill(
      found,
      words &&
        html(
          "p",
          { role: "status" },
          hits.length > 0
            ? `Found in ${format(total)}, ${((100 * total) / root.amount).toFixed(1)}% of all.`
            : "Nothing in the graph matches.",
          undrawn > 0 &&
            faint(` The search misses calls that are too small or too deep to draw, which come to ${format(undrawn)}.`),
        ),
      hits.length > 0 &&
        table(
          [
            column(
              "Called from",
              row => button(brief(row.name), () => show(row.name), "link"),
              row => row.name,
            ),
            ...amountColumns(measure, format, total),
          ],
          callers,
          { first: 5 },
        ),
    );
    graph.choose(root);
  }
  const box = searchBox("Search for a method, to see its callers", () => search(box.value));
  function show(name) {
    search((box.value = name));
    box.scrollIntoView();
    graph.nodes[1].focus({ preventScroll: true });
  }
  return { show, card: card(heading(title), box, graph.nodes, found) };
}

// With `show`, a method is a link to its callers.
const methodCell = (row, show) =>
  row.method === "?"
    ? "(no stack)"
    : [
        show ? button(methodName(row), () => show(row.method), "link") : methodName(row),
        row.location && faint(` ${row.location}`),
      ];

const sitesTable = (title, sites, more, show) =>
  table(
    [
      column(
        title,
        row => methodCell(row, show),
        row => row.method,
      ),
      numbers("Size", row => row.bytes, bytes),
      shares(row => row.percent),
    ],
    sites,
    { more, filter: sites.length > 10 && "Filter the sites" },
  );

function allocationSection({ allocation_sites: sites, more_allocation_sites: more, allocation_tree: rows }) {
  if (sites.length === 0) return note("Samples of allocation: ", gap("allocation") ?? "none");
  const flames = flameGraph("Flame graph of allocation", rows, "Size", bytes);
  return [note("Sizes are estimated from samples."), card(sitesTable("Site", sites, more, flames.show)), flames.card];
}

function methodsSection({ hot_methods: methods, more_hot_methods: more, time_tree: rows }) {
  if (methods.length === 0) return note("Samples of time: ", gap("hot_methods") ?? "none");
  const flames = flameGraph("Flame graph of time", rows, "Time", amount => counted(amount, "sample"));
  return [
    card(
      table(
        [
          column(
            "Method",
            row => methodCell(row, flames.show),
            row => row.method,
          ),
          numbers("Samples", row => row.samples),
          shares(row => row.percent),
        ],
        methods,
        { more, filter: methods.length > 10 && "Filter the methods" },
      ),
    ),
    flames.card,
  ];
}

function receivers(site) {
  const SHOWN = 8,
    rest = site.rows.slice(SHOWN);
  const line = (name, calls) =>
    calls > 0 &&
    html(
      "div",
      { class: "receiver" },
      share((100 * calls) / site.count),
      html("span", {}, name, faint(` ${count(calls)}`)),
    );
  const lines = rows => rows.map(row => line(brief(row.class), row.count));
  return [
    lines(site.rows.slice(0, SHOWN)),
    line("classes since unloaded", site.other),
    line("null", site.null),
    rest.length > 0 &&
      html(
        "details",
        { ontoggle: ({ target }) => target.children.length === 1 && target.append(html("div", {}, lines(rest))) },
        html("summary", {}, counted(rest.length, "more class", "more classes")),
      ),
  ];
}

function typesSection({ sites, more_sites: more, view, has_type_profiles: recorded }) {
  if (!sites?.length)
    return (
      view === "types" &&
      note(
        recorded
          ? "No site was reached in the selected classes."
          : prose(
              "Type profiles: not recorded (run `tenure types PROGRAM`, or record on Tenure with `-XX:+ExactTypeProfiles`)",
            ),
      )
    );
  return card(
    table(
      [
        column(
          "Site",
          site => [
            methodCell(site),
            html(
              "div",
              { class: "faint" },
              code(site.opcode),
              " ",
              site.target && brief(site.target),
              site.loaders > 1 && `, in ${count(site.loaders)} class loaders`,
            ),
          ],
          site => site.method,
        ),
        numbers(
          "Reached",
          site => site.count,
          times => counted(times, "time"),
        ),
        {
          ...column(
            "Classes",
            site => [
              html("span", { class: site.morphism === "megamorphic" ? "warn" : "" }, site.morphism),
              site.classes > 2 && faint(` (${count(site.classes)})`),
            ],
            site => site.classes,
          ),
          number: true,
        },
        { ...column("Receivers", receivers, site => site.rows[0]?.class ?? ""), wide: true },
      ],
      sites,
      { more, first: view === "types" ? 40 : 10, filter: "Filter by method, line, instruction or class" },
    ),
  );
}
