// A table that sorts, filters and says when it is cut short.
//
// A column is { name, cell(row), key(row) }, and `number` if its figures align right and sort largest first, or
// `wide` if it needs a line of its own on a phone.

const column = (name, cell, key) => ({ name, cell, key });
const numbers = (name, key, format = count) => ({
  name,
  key: row => key(row) ?? -1,
  cell: row => orUnknown(format, key(row)),
  number: true,
});
const shares = key => ({ name: "Share", key, cell: row => share(key(row)), number: true });

const textsOf = value => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsOf));

// `more` is how many further rows there were, which the page does not have. With `filter`, a box of that label keeps
// the rows that have all of its words, shown or not.
function table(columns, rows, { more = 0, filter, first = 10 } = {}) {
  const body = html("tbody", {}),
    foot = html("p", { class: "faint cut", role: "status" }),
    texts = new Map();
  const cells = row =>
    columns.map(({ name, cell, number, wide }) =>
      html("td", { class: number ? "number" : wide ? "wide" : "", "data-name": name }, cell(row)),
    );
  const textOf = row =>
    texts.get(row) ??
    texts.set(row, [...textsOf(row), ...cells(row).map(cell => cell.textContent)].join(" ").toLowerCase()).get(row);
  let sorted = rows,
    words = [],
    limit = first;

  function draw() {
    const found = sorted.filter(row => words.every(word => textOf(row).includes(word)));
    refill(
      body,
      found.slice(0, limit).map(row => html("tr", {}, cells(row))),
    );
    refill(
      foot,
      found.length === 0 && "Nothing matches. ",
      found.length > limit && [
        `Showing ${count(limit)} of ${count(found.length)}. `,
        button("Show more", () => {
          limit *= 4;
          draw();
          foot.querySelector("button")?.focus({ preventScroll: true });
        }),
      ],
      more > 0 && ` The page leaves out another ${count(more)}.`,
    );
  }

  const heads = columns.map(({ name, key, number }, i) =>
    html(
      "th",
      { class: number ? "number" : "" },
      button(
        name,
        () => {
          const before = heads[i].getAttribute("aria-sort"),
            falling = before ? before === "ascending" : number;
          heads.forEach(head => head.removeAttribute("aria-sort"));
          heads[i].setAttribute("aria-sort", falling ? "descending" : "ascending");
          sorted = [...rows].sort((a, b) => (key(a) < key(b) ? -1 : key(a) > key(b) ? 1 : 0) * (falling ? -1 : 1));
          draw();
        },
        "link",
      ),
    ),
  );

  draw();
  return html(
    "div",
    { class: "table" },
    filter &&
      searchBox(filter, ({ target }) => {
        words = target.value.toLowerCase().match(/\S+/g) ?? [];
        draw();
      }),
    html("table", {}, html("thead", {}, html("tr", {}, heads)), body),
    foot,
  );
}
