// Unpacks what payload.py packed.
const report = JSON.parse(document.getElementById("payload").textContent);
const { kind, nouns, labels, columns } = report;

async function unpacked(text, Type) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

const numbers = {};
for (const [name, text] of Object.entries(report.numbers)) {
  numbers[name] = await unpacked(text, Float64Array);
}
const sides = {};
for (const [name, texts] of Object.entries(report.sides)) {
  const [lengths, items] = await Promise.all(texts.map((text) => unpacked(text, Int32Array)));
  const offsets = new Int32Array(lengths.length + 1);
  lengths.forEach((length, line) => (offsets[line + 1] = offsets[line] + length));
  sides[name] = { offsets, items };
}
const nLines = numbers.count.length;
const sideNames = kind === "rule" ? ["antecedent", "consequent"] : ["items"];

// A line's items on one side, each with its presence, which is NaN if it is not known.
function itemsOf(line, side = "items") {
  const { offsets, items } = sides[side];
  const shares = side === "items" ? numbers.presence : undefined;
  return Array.from(items.subarray(offsets[line], offsets[line + 1]), (code, place) => {
    const at = offsets[line] + place;
    const [inside, outside] = [numbers.item_support?.[at], numbers.item_rest_support?.[at]];
    return { code, place, presence: shares?.[at] ?? NaN, inside, outside };
  });
}

// A difference's items come with those first that most set its group apart.
const inOrder = (items) => (kind === "difference" ? items : items.sort((a, b) => b.presence - a.presence || 0));
const isOptional = (item) => item.presence < 0.5;
const groupOf = (line) => report.groups[numbers.group[line]];
const directionOf = (line) => ["avoid", "", "attract"][Math.sign(numbers.ratio[line] - 1) + 1];
