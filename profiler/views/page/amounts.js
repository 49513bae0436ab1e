// Figures with their units, as the text has them, and the steps of axes.

const count = number => number.toLocaleString("en-US");
const counted = (number, noun, plural = `${noun}s`) => `${count(number)} ${number === 1 ? noun : plural}`;

const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB"].map((name, i) => [1024 ** i, name]);
const TIME_UNITS = [
  [1e3, "µs"],
  [1e6, "ms"],
  [1e9, "s"],
];
const unitFor = (units, amount) => units.findLast(([size]) => amount >= size) ?? units[0];

function bytes(size) {
  const [unit, name] = unitFor(BYTE_UNITS, size);
  return `${(size / unit).toFixed(unit > 1 ? 1 : 0)} ${name}`;
}

function duration(nanos) {
  if (nanos >= 3.6e12) return `${Math.floor(nanos / 3.6e12)} h ${Math.floor(nanos / 6e10) % 60} min`;
  return nanos < 1e5
    ? `${(nanos / 1e3).toFixed(1)} µs`
    : nanos < 1e9
      ? `${(nanos / 1e6).toFixed(2)} ms`
      : `${(nanos / 1e9).toFixed(2)} s`;
}

const moment = nanos => `${(nanos / 1e9).toLocaleString("en-US", { minimumFractionDigits: 3 })} s`;
const orUnknown = (format, value) => (value === null ? faint("not recorded") : format(value));

// Steps of 1, 2 or 5 times a power of ten, in one unit, of which at most `parts` cover the range.
function ticks(from, to, parts, [unit, name], leastStep = 0) {
  const rough = Math.max((to - from) / parts, leastStep) / unit,
    tens = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map(factor => factor * tens).find(each => each >= rough * 0.999);
  const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9)),
    list = [];
  for (let i = Math.ceil(from / unit / step); (i - 1) * step * unit < to; i++)
    list.push({
      at: i * step * unit,
      label: `${(i * step + 0).toLocaleString("en-US", {
        minimumFractionDigits: digits,
        maximumFractionDigits: digits,
      })} ${name}`.trim(),
    });
  return list;
}

const amountTicks = (top, parts, units) => ticks(0, Math.max(top, 1), parts, unitFor(units, top), 1);

function timeTicks(from, to, parts) {
  const unit = (to - from) / parts > 6e10 ? [6e10, "min"] : unitFor(TIME_UNITS.slice(1), to);
  return ticks(from, to, parts, unit).filter(tick => tick.at <= to);
}
