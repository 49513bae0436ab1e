// Returns what is wrong with how the page looks, at its present width and in its present colours.
const faults = new Set(),
  width = document.documentElement.clientWidth;
all("details").forEach(details => (details.open = true));
if (document.documentElement.scrollWidth > width) faults.add("it scrolls sideways");
// A sampled method may be named `isNaN` or `parseTimespanWithInfinity`.
const odd = one("main").innerText.match(/.{0,30}((?<![a-z])(NaN|Infinity)|undefined|\[object|`).{0,30}/);
if (odd) faults.add(`it shows ${odd[0]}`);

const channels = colour => colour.match(/[\d.]+/g).map(Number);
const luminance = colour =>
  channels(colour)
    .slice(0, 3)
    .map(part => part / 255)
    .map(part => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0);
const ground = node =>
  channels(getComputedStyle(node).backgroundColor)[3] === 0
    ? ground(node.parentElement)
    : getComputedStyle(node).backgroundColor;
function checkContrast(node, colour, least) {
  const [dark, light] = [colour, ground(node)].map(luminance).sort((a, b) => a - b);
  if ((light + 0.05) / (dark + 0.05) < least) faults.add(`${colour} on ${ground(node)} is below ${least} to 1`);
}

for (const node of all("main *").filter(each => [...each.childNodes].some(child => child.data?.trim()))) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const style = getComputedStyle(node),
    box = node.getBoundingClientRect(),
    ink = range.getBoundingClientRect(),
    isLabel = node instanceof SVGElement;
  checkContrast(node, isLabel ? style.fill : style.color, 4.5);
  if (box.width === 0) continue;
  if (box.left < 0 || box.right > width) faults.add(`${node.textContent} runs off the screen`);
  if (box.height < 12 || parseFloat(style.fontSize) < 12) faults.add(`${node.textContent} is too small to read`);
  if (ink.height > 50 && ink.width < 90) faults.add(`${node.textContent} wraps in a narrow column`);
}
all(".marks, .line").forEach(node => checkContrast(node, getComputedStyle(node).stroke, 3));

for (const axis of all(".axis")) {
  const labels = [...axis.querySelectorAll("text")].map(node => node.textContent.replaceAll(",", "").split(" "));
  const step = labels.length > 1 ? (labels[1][0] - labels[0][0]).toExponential(3) : "1.000";
  if (new Set(labels.map(([, unit]) => unit)).size > 1 || !/^[125]\.000/.test(step))
    faults.add(`an axis reads ${labels.join(" ")}`);
}
return [...faults];
