// The leak finder's verdict, its holders with their chains, and the picture of who retains what.

function chainList({ lines }) {
  return html(
    "ol",
    { class: "chain" },
    lines.map(line =>
      html(
        "li",
        { class: line.suspect ? "suspect" : "" },
        code(line.label),
        line.type && faint(" → ", code(line.type)),
        line.suspect && tag("bad", "suspect"),
        line.piles_up && tag("warn", "piles up here"),
        line.thread && faint(` in ${line.thread}`),
        line.repeats > 1 && tag("faint", `${count(line.repeats)} times over`),
      ),
    ),
  );
}

const frames = (verb, lines) =>
  (lines ?? []).map((frame, i) => html("div", {}, faint(i ? "called from " : verb), code(frame)));

function holderBody(holder) {
  const areCounted = holder.count > 1 && ["loaders", "instances"].includes(holder.kind);
  const lead = (chain, i) =>
    areCounted ? note(`${count(chain.samples)} of them held by`) : i > 0 && note("Also held by");
  return html(
    "div",
    { class: holder.history.length > 0 ? "split" : "" },
    html(
      "div",
      {},
      holder.chains.map((chain, i) => [lead(chain, i), chainList(chain)]),
      holder.more_chains > 0 && note(`And by ${counted(holder.more_chains, "more chain")}`),
      holder.detail && note(holder.detail),
      holder.keys?.map((key, i) => html("div", {}, faint(i ? "or " : "such as "), code(key))),
      frames("acquired in ", holder.acquired),
      holder.stack.join() !== holder.acquired?.join() && frames("allocated in ", holder.stack),
    ),
    holder.history.length > 0 && html("div", {}, growthChart(holder)),
  );
}

const VERDICT_STYLES = { leak: "bad", undecided: "warn", clean: "good" };

function leaksSection({ verdict, leaks, holders, ignored, unmatched_patterns: unmatched, why, leak_search: search }) {
  if (!leaks) return false;
  const full = (title, style) => (holder, i) =>
    html("div", { class: `card edge-${style}` }, heading(`${title} ${i + 1}: ${holder.summary}`), holderBody(holder));
  const line = holder =>
    html("details", {}, html("summary", {}, code(holder.name), faint(` ${holder.summary}`)), holderBody(holder));
  const folded = (title, rows) =>
    rows.length > 0 &&
    card(
      heading(title),
      rows.slice(0, 6).map(line),
      rows.length > 6 &&
        html("details", {}, html("summary", {}, `${count(rows.length - 6)} more`), rows.slice(6).map(line)),
    );
  return [
    html("p", { class: search.searched ? VERDICT_STYLES[verdict] : "" }, search.summary),
    [search.missing, search.note, search.next_step].filter(Boolean).map(text => note(prose(text))),
    unmatched.length > 0 && note(`Patterns that matched nothing: ${unmatched.join(", ")}`),
    search.failing_thread &&
      card(
        heading(`Thread "${search.failing_thread.name}" ran out of memory`),
        frames("in ", search.failing_thread.stack),
      ),
    why && card(heading(why.summary), holderBody(why)),
    leaks.map(full("Leak", "bad")),
    holders.filter(holder => holder.accused).map(full(search.one_moment ? "Holder" : "Undecided", "warn")),
    folded(
      search.one_moment ? "Other large holders" : "Largest holders that are explained",
      holders.filter(holder => !holder.accused),
    ),
    folded("Ignored", ignored),
  ];
}

function loadersSection({ class_loaders: groups = [] }) {
  const explained = groups.filter(group => !group.accused);
  return explained.length > 0 && explained.map(group => card(heading(group.summary), holderBody(group)));
}

// A collection's table and nodes get no level of their own, but count among its classes.
function retainedSection({ heap_tree: rows }) {
  if (!rows) return false;
  const nodes = plant(rows);
  const outside = node => node.children.flatMap(child => (child.inside && !child.verdict ? outside(child) : child));
  for (const node of nodes) {
    node.parts = descendants(node);
    node.growth = node.verdict ?? node.parent?.growth;
  }
  for (const node of nodes.filter(each => !each.inside || each.verdict)) {
    node.children = outside(node).sort((a, b) => b.amount - a.amount);
    node.children.forEach(child => (child.parent = node));
  }
  const target = node => (node.stands_for ? `class ${shorten(node.stands_for)}` : shorten(node.class ?? ""));
  const nameOf = node => (node.parent ? `${node.name} → ${target(node)}` : "all");
  const mark = ({ verdict }) => verdict && (verdict === "growing" ? tag("bad", "growing") : tag("warn", "has grown"));
  const grown = nodes.filter(node => node.verdict).sort((a, b) => b.amount - a.amount);

  function describe(node, link) {
    const classes = totals(
      node.parts
        .filter(part => part.class)
        .map(part => ({ name: part.class, amount: part.own, objects: part.own_objects })),
    );
    const rest = node.amount - sum(classes, row => row.amount);
    return [
      !node.parent && grown.slice(0, 5).map(each => html("p", {}, link(each), ` ${bytes(each.amount)}`, mark(each))),
      node.children.length > 0 &&
        table(
          [
            column("It holds", row => [link(row), mark(row)], nameOf),
            numbers("Objects", row => row.objects),
            ...amountColumns("Size", bytes, node.amount),
          ],
          node.children,
          { first: 5 },
        ),
      table(
        [
          column(
            "Classes in it",
            row => brief(row.name),
            row => row.name,
          ),
          numbers("Objects", row => row.objects),
          ...amountColumns("Size", bytes, node.amount),
        ],
        classes,
        { first: 5 },
      ),
      rest > 0 && note(`Another ${bytes(rest)} is in parts too small to list.`),
    ];
  }
  return card(
    note(
      "Choose a bar to open it. An object that several hold counts once, under one of them. Classes count with their metadata.",
    ),
    icicle(nodes[0], {
      title: "Who retains what",
      format: bytes,
      nameOf,
      describe,
      levels: 12,
      styleOf: node => node.growth ?? "",
    }).nodes,
  );
}
