// Small elements. Names only ever become text nodes, or the values of plain attributes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (node, ...children) => fill(node, {}, children);

// A long name breaks between its parts.
const breakable = text => text.split(/(?=[.$]|\([^)])/).map((part, i) => [i > 0 && html("wbr", {}), part]);
const code = (text, attributes = {}) => html("code", attributes, breakable(text ?? "unknown"));
const prose = text => text.split("`").map((part, i) => (i % 2 ? code(part) : part));
const faint = (...children) => html("span", { class: "faint" }, children);
const note = (...children) => html("p", { class: "faint" }, children);
const card = (...children) => html("div", { class: "card" }, children);
const heading = (...children) => html("h3", {}, children);
const tag = (style, text) => html("span", { class: `tag ${style}` }, text);
const button = (label, onclick, style = "") => html("button", { type: "button", class: style, onclick }, label);
// The page may be a frame's `srcdoc`, where following a link to a fragment would load the outer page.
const jump = (id, attributes, ...children) =>
  html(
    "a",
    {
      href: `#${id}`,
      onclick: event => {
        event.preventDefault();
        document.getElementById(id).focus({ preventScroll: true });
        document.getElementById(id).scrollIntoView();
      },
      ...attributes,
    },
    children,
  );
const searchBox = (label, oninput) =>
  html("input", { type: "search", placeholder: label, "aria-label": label, oninput });
const facts = pairs =>
  html(
    "dl",
    {},
    pairs.filter(Boolean).map(([name, ...value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
  );
const share = percent =>
  html(
    "span",
    { class: "share" },
    html("span", { class: "bar" }, html("i", { style: `width:${Number(percent)}%` })),
    `${percent.toFixed(1)}%`,
  );

// What to say of a topic that the file is silent on. Otherwise it is undefined.
const gap = topic => data.not_recorded?.[topic] && faint("not recorded (", prose(data.not_recorded[topic]), ")");
const gapNote = (subject, topic) => gap(topic) && note(`${subject}: `, gap(topic));

// Calls `draw` with the width in pixels whenever that changes, so that nothing is ever scaled.
function responsive(attributes, draw) {
  const node = html("div", attributes);
  let width = 0;
  node.redraw = () => width > 0 && refill(node, draw(width));
  new ResizeObserver(() => width !== node.clientWidth && ((width = node.clientWidth), node.redraw())).observe(node);
  return node;
}

// A handler that runs the action for the key, if there is one.
const keys = actions => event => {
  if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[event.key]();
};

// Names of classes and methods lose their packages, unless the page has that simple name in two.

const PRIMITIVES = { Z: "boolean", B: "byte", C: "char", S: "short", I: "int", J: "long", F: "float", D: "double" };
const parameters = descriptor =>
  [...descriptor.split(")")[0].matchAll(/(\[*)(?:L([^;]*);|([A-Z]))/g)].map(
    ([, dimensions, name, letter]) =>
      (name?.replaceAll("/", ".") ?? PRIMITIVES[letter]) + "[]".repeat(dimensions.length),
  );
const splitName = name => name.match(/^((?:[a-z_]\w*\.)+(?=[A-Z]))?([^.[]*)/).slice(1);

const packagesByName = new Map();
(function notePackages(value) {
  if (typeof value !== "object" || value === null) return;
  for (const name of [
    value.class,
    value.method,
    value.target,
    value.own >= 0 && !("class" in value) && value.name,
    ...parameters(value.descriptor ?? ""),
  ].filter(Boolean)) {
    const [inPackage, simple] = splitName(name);
    packagesByName.set(simple, (packagesByName.get(simple) ?? new Set()).add(inPackage));
  }
  Object.values(value).forEach(notePackages);
})({ ...data, collections: null });

function shorten(name) {
  const [inPackage = "", simple] = splitName(name);
  return packagesByName.get(simple)?.size > 1 ? name : name.slice(inPackage.length);
}
const brief = name => code(shorten(name ?? "unknown"), { title: name ?? "" });
const methodName = ({ method, descriptor }) =>
  code(shorten(method) + (descriptor ? `(${parameters(descriptor).map(shorten).join(", ")})` : ""), {
    title: method + (descriptor ?? ""),
  });
