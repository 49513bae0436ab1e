// Builds the page from the JSON of a view. Names only ever become text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// Elements.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const code = text => html("code", {}, text ?? "unknown");
// A class or method without its package, which shows under the pointer.
const brief = name => html("code", { title: name }, name.replace(/^([a-z]\w*\.)+(?=[A-Z])/, ""));
const faint = (...children) => html("span", { class: "faint" }, children);
const note = text => html("p", { class: "faint" }, text);
const card = (...children) => html("div", { class: "card" }, children);
const share = percent =>
  html("span", { class: "share" }, html("span", { class: "bar" }, html("i", { style: `width:${Number(percent)}%` })), `${percent.toFixed(1)}%`);

// A heading that starts with # is that of a column of numbers.
function table(headings, rows) {
  const cell = (tag, content, i) => html(tag, { class: headings[i].startsWith("#") ? "number" : "" }, content);
  return html("table", {},
    html("thead", {}, html("tr", {}, headings.map((heading, i) => cell("th", heading.replace("#", ""), i)))),
    html("tbody", {}, rows.map(row => html("tr", {}, row.map((content, i) => cell("td", content, i))))));
}

// Amounts.

const count = number => number.toLocaleString("en-US");
const round = number => String(Number(number.toPrecision(3)));

function bytes(size) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(1, size)) / 10));
  return `${Number((size / 1024 ** unit).toFixed(1))} ${["B", "KB", "MB", "GB", "TB"][unit]}`;
}

function duration(nanos) {
  const [unit, name] = [[3.6e12, "h"], [6e10, "min"], [1e9, "s"]].find(([least]) => nanos >= least) ?? [1e6, "ms"];
  return `${round(nanos / unit)} ${name}`;
}

// Charts.

// The least step of 1, 2 or 5 times a power of ten, in the amount's own unit, that covers `top` in `parts` steps.
function tickStep(top, parts, base) {
  const unit = base ** Math.floor(Math.log(top / parts) / Math.log(base));
  const tens = 10 ** Math.floor(Math.log10(top / parts / unit));
  return [1, 2, 5, 10].map(factor => factor * tens * unit).find(step => step * parts >= top * 0.999);
}

// Axes for an amount over time. `draw` gets the two scales and returns what goes between them.
function chart({ label, width, height, endNanos, top, format }, draw) {
  const [left, right, above, below] = [62, 22, 10, 24];
  const end = Math.max(endNanos, 1e6);
  const step = tickStep(Math.max(top, format === count ? 4 : 1024), height > 150 ? 4 : 2, format === bytes ? 1024 : 10);
  const ceiling = step * Math.max(1, Math.ceil(top / step));
  const x = nanos => left + nanos / end * (width - left - right);
  const y = amount => height - below - amount / ceiling * (height - above - below);
  const axes = [];
  for (let amount = 0; amount <= ceiling; amount += step)
    axes.push(svg("line", { class: "grid", x1: left, x2: x(end), y1: y(amount), y2: y(amount) }),
      svg("text", { x: left - 8, y: y(amount) + 4, "text-anchor": "end" }, amount ? format(amount) : "0"));
  for (let nanos = 0, gap = tickStep(end, Math.floor(width / 90), 10); nanos <= end; nanos += gap)
    axes.push(svg("text", { x: x(nanos), y: height - 6, "text-anchor": "middle" }, nanos ? duration(nanos) : "0"));
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, axes, draw(x, y));
}

function curve(kind, points, baseline) {
  const line = points.map(point => point.join(",")).join(" ");
  return svg("g", { class: kind },
    svg("polygon", { class: "area", points: `${points[0][0]},${baseline} ${line} ${points.at(-1)[0]},${baseline}` }),
    svg("polyline", { class: "line", points: line }));
}

const largest = (items, key) => items.reduce((most, item) => Math.max(most, item[key]), 0);

// Leaks.

function chainList({ lines }) {
  return html("ol", { class: "chain" }, lines.map(line => html("li", { class: line.suspect ? "suspect" : "" },
    code(line.label), line.type && faint(" → ", code(line.type)),
    line.suspect && html("span", { class: "tag bad" }, "suspect"),
    line.piles_up && html("span", { class: "tag warn" }, "piles up here"),
    line.thread && html("span", { class: "tag faint" }, `in ${line.thread}`),
    line.repeats > 1 && html("span", { class: "tag faint" }, `${count(line.repeats)} times over`))));
}

// A leak may be older than the recording, whose first chunks can have been dropped.
function growthChart({ history, verdict }) {
  const key = "count" in history[0] ? "count" : "bytes", start = Math.min(0, history[0].nanos);
  const shape = { label: "Growth", width: 380, height: 160, format: key === "count" ? count : bytes };
  return [chart({ ...shape, endNanos: largest(history, "nanos") - start, top: largest(history, key) }, (x, y) =>
    curve(verdict === "growing" ? "bad" : "young", history.map(point => [x(point.nanos - start), y(point[key])]), y(0))),
  note("How much of it existed by then")];
}

const frames = (verb, lines) => (lines ?? []).map((frame, i) => html("div", {}, faint(i ? "called from " : verb), code(frame)));

function holderBody(holder) {
  const counted = holder.count > 1 && ["loaders", "instances"].includes(holder.kind);
  const heading = (chain, i) => counted ? `${count(chain.samples)} of them held by` : i > 0 && "Also held by";
  return html("div", { class: "split" },
    html("div", {},
      holder.chains.map((chain, i) => [heading(chain, i) && note(heading(chain, i)), chainList(chain)]),
      holder.more_chains > 0 && note(`And by ${count(holder.more_chains)} more chains`),
      holder.detail && note(holder.detail),
      holder.keys?.map((key, i) => html("div", {}, faint(i ? "or " : "such as "), code(key))),
      frames("acquired in ", holder.acquired),
      holder.stack.join() !== holder.acquired?.join() && frames("allocated in ", holder.stack)),
    html("div", {}, holder.history.length > 0 && growthChart(holder)));
}

const VERDICT_STYLES = { leak: "bad", undecided: "warn", clean: "good" };

function leaksSection({ verdict, leaks, holders, ignored, unmatched_patterns: unmatched, why, leak_search: search }) {
  if (!leaks) return false;
  const full = title => (holder, i) => html("div", { class: "card leak" }, html("h3", {}, `${title} ${i + 1}: ${holder.summary}`), holderBody(holder));
  const folded = (title, rows) => rows.length > 0 && card(html("h3", {}, title), rows.map(holder =>
    html("details", {}, html("summary", {}, code(holder.name), ` ${holder.summary}`), holderBody(holder))));
  return [
    html("p", { class: VERDICT_STYLES[verdict] }, search.summary),
    [search.missing, search.note, search.next_step].filter(Boolean).map(note),
    unmatched.length > 0 && note(`Patterns that matched nothing: ${unmatched.join(", ")}`),
    search.failing_thread && card(html("h3", {}, `Thread "${search.failing_thread.name}" ran out of memory`),
      frames("in ", search.failing_thread.stack)),
    why && card(html("h3", {}, why.summary), holderBody(why)),
    leaks.map(full("Leak")),
    holders.filter(holder => holder.accused).map(full(search.one_moment ? "Holder" : "Undecided")),
    folded(search.one_moment ? "Other large holders" : "Largest holders that are explained", holders.filter(holder => !holder.accused)),
    folded("Ignored", ignored)];
}

const loadersSection = ({ class_loaders: groups }) =>
  groups?.some(group => !group.accused) && groups.filter(group => !group.accused).map(group => card(html("h3", {}, group.summary), holderBody(group)));

// The collector.

const KINDS = { young: "young collection", full: "full collection", promotion: "promotion failure", evacuation: "evacuation failure" };
const kindOf = collection => collection.promotion_failed ? "promotion" : collection.evacuation_failed ? "evacuation"
  : collection.old ? "full" : "young";

function tooltip(collection) {
  const { gc_id, used_before_bytes, used_after_bytes, pause_nanos } = collection;
  return svg("title", {}, `GC(${gc_id}) ${KINDS[kindOf(collection)]}: ${bytes(used_before_bytes)} → ` +
    `${bytes(used_after_bytes)} in ${duration(pause_nanos)}`);
}

function heapSection({ collections, recording }) {
  if (collections.length === 0) return note("The run needed no collection.");
  const frame = { width: 1000, endNanos: Math.max(recording.duration_nanos, largest(collections, "start_nanos")) };
  const crowded = collections.length > 300;
  const heap = chart({ ...frame, label: "Heap", height: 210, top: largest(collections, "used_before_bytes"), format: bytes }, (x, y) => [
    curve("young", collections.flatMap(each => [[x(each.start_nanos), y(each.used_before_bytes)],
      [x(each.start_nanos + each.pause_nanos), y(each.used_after_bytes)]]), y(0)),
    collections.filter(each => !crowded || kindOf(each) !== "young").map(each => svg("circle", {
      class: `mark ${kindOf(each)}`, r: kindOf(each) === "young" ? 2.5 : 4.5,
      cx: x(each.start_nanos + each.pause_nanos), cy: y(each.used_after_bytes) }, tooltip(each)))]);
  const pauses = chart({ ...frame, label: "Pauses", height: 110, top: largest(collections, "pause_nanos"), format: duration }, (x, y) =>
    collections.map(each => svg("rect", { class: `mark ${kindOf(each)}`, x: x(each.start_nanos), width: crowded ? 1 : 3,
      y: y(each.pause_nanos) - 1, height: y(0) - y(each.pause_nanos) + 1 }, tooltip(each))));
  const legend = Object.entries(KINDS).filter(([kind]) => collections.some(each => kindOf(each) === kind))
    .map(([kind, name]) => html("span", { class: kind }, `● ${name}`));
  return card(html("h3", {}, "In use ", html("span", { class: "legend faint" }, legend)), heap, html("h3", {}, "Pauses"), pauses);
}

function failuresSection(root) {
  const kinds = [["Promotion", root.promotion_failures], ["Evacuation", root.evacuation_failures]];
  const cards = kinds.filter(([, failures]) => failures.collections > 0).map(([name, failures]) => card(
    html("h3", {}, `${name}: ${count(failures.objects)} objects stayed in place, in ${count(failures.collections)} of the collections`),
    note(`${bytes(failures.total_bytes)} in all; the first was ${bytes(failures.first_bytes)} and the smallest ` +
      `${bytes(failures.smallest_bytes)}. By cause: ${failures.causes.map(row => `${row.cause} ${count(row.objects)}`).join(", ")}.`),
    failures.classes.length > 0 &&
      table(["Class", "#Size", "Share"], failures.classes.slice(0, 8).map(row => [code(row.class), bytes(row.bytes), share(row.percent)]))));
  return cards.length > 0 && cards;
}

function pinsSection({ pins }) {
  return (pins.taken > 0 || pins.imbalances.length > 0) && card(
    html("p", {}, `${count(pins.taken)} taken and ${count(pins.released)} released.`),
    pins.imbalances.length > 0 && table(["Unbalanced", "#Pins", "Class", "Native method", "Thread"], pins.imbalances.map(row =>
      [html("span", { class: "bad" }, row.problem), count(row.count), code(row.class), code(row.site), row.thread])));
}

function unloadingSection({ class_unloading: gone, classes_loaded: loaded }) {
  return gone.loaders + gone.classes + gone.hidden_classes > 0 && card(table(
    ["#Classes loaded", "#Classes unloaded", "#Hidden classes unloaded", "#Loaders unloaded"],
    [[loaded, gone.classes, gone.hidden_classes, gone.loaders].map(count)]));
}

// Profiles.

const allocationSection = ({ allocation_sites: sites }) => sites.length > 0 && card(table(["Site", "#Size", "Share"],
  sites.slice(0, 10).map(row => [[code(row.method), faint(` ${row.location}`)], bytes(row.bytes), share(row.percent)])));

const methodsSection = ({ hot_methods: methods }) => methods.length > 0 && card(table(["Method", "#Samples", "Share"],
  methods.slice(0, 10).map(row => [code(row.method), count(row.samples), share(row.percent)])));

function siteRow(site) {
  const shown = site.rows.slice(0, 8), rest = site.rows.slice(8).reduce((sum, row) => sum + row.count, site.other);
  const receiver = (name, calls) => html("div", {}, share(100 * calls / site.count), " ", name);
  return [
    [brief(site.method), faint(` ${site.location}`), html("div", { class: "faint" }, code(site.opcode), " ", brief(site.target ?? ""))],
    [count(site.count), html("div", { class: site.morphism === "megamorphic" ? "evacuation" : "faint" }, site.morphism)],
    [shown.map(row => receiver(brief(row.class), row.count)), rest > 0 && receiver(faint("others"), rest)]];
}

function typesSection({ sites, view }) {
  if (!sites?.length) return view === "types" && note("The recording has no type profiles of the selected classes.");
  const MOST = 200, list = html("div", {});
  const filter = html("input", { type: "search", placeholder: "Filter by method, class or morphism", "aria-label": "Filter" });
  filter.oninput = () => {
    const wanted = name => name?.toLowerCase().includes(filter.value.toLowerCase());
    const found = sites.filter(site => wanted(site.method) || wanted(site.morphism) || site.rows.some(row => wanted(row.class)));
    list.replaceChildren(table(["Site", "#Reached", "Receivers"], found.slice(0, MOST).map(siteRow)),
      note(found.length > MOST ? `The busiest ${MOST} of ${count(found.length)} sites` : found.length === 0 && "No site matches."));
  };
  filter.oninput();
  return card(filter, list);
}

// The page.

function tiles({ recording, gc, verdict, leaks, leak_search: search }) {
  const tile = (name, value, kind = "") => card(faint(name), html("b", { class: kind }, value));
  return html("div", { class: "tiles" },
    search?.searched && tile("Leaks", verdict === "undecided" ? verdict : count(leaks.length), VERDICT_STYLES[verdict]),
    search?.live_bytes > 0 && tile("Alive", bytes(search.live_bytes)),
    gc && [tile("Allocated", bytes(gc.allocated_bytes)), tile("Collections", count(gc.collections)),
      tile("Longest pause", duration(gc.longest_pause_nanos)), tile("Recorded", duration(recording.duration_nanos))]);
}

const sections = [["Leaks", leaksSection], ["Class loaders", loadersSection], ["Heap", heapSection],
  ["Copy failures", failuresSection], ["Pins", pinsSection], ["Unloading", unloadingSection],
  ["Allocation", allocationSection], ["Hot methods", methodsSection]];
sections.splice(data.view === "types" ? 0 : sections.length, 0, ["Type profiles", typesSection]);
if (!data.recording) sections.length = 2; // A heap dump has only the first two.
const present = sections.map(([name, build]) => ({ name, id: name.toLowerCase().replace(" ", "-"), body: build(data) }))
  .filter(section => section.body);

document.title = `tenure ${data.view} ${data.title}`;
fill(document.body, {}, [
  html("h1", {}, faint(`tenure ${data.view} `), data.title),
  html("nav", {}, present.map(({ name, id }) => html("a", { href: `#${id}` }, name))),
  data.recording?.complete === false && html("p", { class: "bad" }, "The recording is incomplete; this is what could be read."),
  tiles(data),
  present.map(({ name, id, body }) => html("section", { id }, html("h2", {}, name), body))]);
