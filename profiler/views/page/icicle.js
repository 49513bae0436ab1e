// A tree as bars, each under its parent and as wide as its amount. Choosing one opens it to the whole width. A table
// lists what is right below it, so that the narrowest can be reached too.

// From rows that have a `depth`, each before those below it. Returns all nodes, the root first.
function plant(rows) {
  const path = [];
  const nodes = rows.map(row => {
    path.length = Math.min(path.length, row.depth);
    const node = { ...row, parent: path.at(-1), children: [] };
    node.parent?.children.push(node);
    path.push(node);
    return node;
  });
  nodes.forEach(node => node.children.sort((a, b) => b.amount - a.amount));
  return nodes;
}

const descendants = node => [node, ...node.children.flatMap(descendants)];
const ancestry = node => (node ? [...ancestry(node.parent), node] : []);

// `nameOf` and `styleOf` dress a bar, `describe` tells of the chosen node, and at most `levels` are drawn below it.
function icicle(root, { title, format, nameOf, styleOf, describe, levels = Infinity }) {
  const ROW = 24,
    NARROWEST = 3,
    trail = html("p", { class: "trail" }),
    details = html("div", { class: "details" });
  let chosen;

  function bars(node, left, width, level) {
    let next = left;
    return [
      html(
        "div",
        {
          class: `frame ${styleOf(node)}`,
          style: `left:${left}px;top:${level * ROW}px;width:${width}px`,
          title: `${nameOf(node)}: ${format(node.amount)}`,
          onclick: () => choose(node === chosen ? node.parent : node),
        },
        width > 28 && html("span", {}, nameOf(node), width > 180 && ` · ${format(node.amount)}`),
      ),
      level < levels &&
        node.children.map(child => {
          const part = (width * child.amount) / node.amount;
          return part >= NARROWEST && bars(child, (next += part) - part, part, level + 1);
        }),
    ];
  }

  const sibling = step => () => choose(chosen.parent?.children[chosen.parent.children.indexOf(chosen) + step]);
  const graph = responsive(
    {
      class: "icicle",
      tabindex: 0,
      role: "group",
      "aria-label": `${title}. The arrow keys move through it.`,
      onkeydown: keys({
        ArrowDown: () => choose(chosen.children[0]),
        ArrowUp: () => choose(chosen.parent),
        ArrowLeft: sibling(-1),
        ArrowRight: sibling(1),
        Home: () => choose(root),
      }),
    },
    width => {
      const all = bars(chosen, 0, width, 0).flat(Infinity).filter(Boolean);
      return html("div", { style: `height:${most(all, bar => parseInt(bar.style.top)) + ROW}px` }, all);
    },
  );

  const link = node =>
    button(
      code(nameOf(node)),
      () => {
        choose(node);
        graph.focus({ preventScroll: true });
      },
      "link",
    );
  function choose(node) {
    if (!node) return;
    chosen = node;
    const above = ancestry(node.parent),
      nearest = above.slice(1).slice(-3);
    refill(
      trail,
      above.length > 0 && [link(root), " › "],
      above.length > 4 && "… › ",
      nearest.map(each => [link(each), " › "]),
      html(
        "span",
        { role: "status" },
        code(nameOf(node)),
        ` ${format(node.amount)}`,
        node.parent && faint(`, ${((100 * node.amount) / root.amount).toFixed(1)}% of all`),
      ),
    );
    refill(details, describe(node, link));
    graph.redraw();
  }

  choose(root);
  return { nodes: [trail, graph, details], choose, redraw: graph.redraw };
}

// The column of a node's part in `whole`, after that of its amount.
const amountColumns = (name, format, whole) => [
  numbers(name, row => row.amount, format),
  shares(row => (100 * row.amount) / whole),
];
