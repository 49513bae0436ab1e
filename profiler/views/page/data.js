// The view's JSON, which html_page.c has packed. The files of this folder are one script, in the order given there.
"use strict";

const data = (() => {
  const { root, words } = JSON.parse(document.getElementById("data").textContent),
    shapes = [];
  function unpack(value) {
    if (!Array.isArray(value)) return typeof value === "string" ? words[value] : value;
    if (value[0] === null) return value.slice(1).map(unpack);
    const object = {};
    (shapes[value[0]] ??= words[value[0]].split(" ").slice(0, -1)).forEach(
      (key, i) => (object[key] = unpack(value[i + 1])),
    );
    return object;
  }
  return unpack(root);
})();

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const best = (items, of) => items.reduce((leader, item) => (of(item) > of(leader) ? item : leader), items[0]);
const most = (items, of) => items.reduce((top, item) => Math.max(top, of(item) ?? 0), 0);

// Adds up the numbers of the rows that have the same `name`.
function totals(rows) {
  const byName = new Map();
  for (const { name, ...numbers } of rows) {
    const total = byName.get(name) ?? byName.set(name, { name }).get(name);
    for (const key in numbers) total[key] = (total[key] ?? 0) + numbers[key];
  }
  return [...byName.values()].sort((a, b) => b.amount - a.amount);
}
