// Which lines a search keeps, and in which order.
const folded = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/\s+/g, " ").trim();
const foldedLabels = labels.map(folded);
const codesWhere = (texts, test) => texts.flatMap((text, code) => (test(text) ? [code] : []));

// The first of these that any item meets: the whole name, the start of a word, any part.
function codesFor(term) {
  const name = /^".*"$/s.test(term) ? unquoted(term) : term;
  const isOpen = term.endsWith("*");
  const exact = codesWhere(labels, (label) => label === name);
  if (exact.length) return exact;
  const text = folded(isOpen ? name.slice(0, -1) : name);
  const escaped = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const word = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}`, "u");
  const tests = [(label) => label === text, (label) => word.test(label), (label) => label.includes(text)];
  for (const test of tests.slice(isOpen ? 2 : 0)) {
    const codes = codesWhere(foldedLabels, test);
    if (codes.length) return codes;
  }
  return [];
}

function unquoted(term) {
  try {
    return JSON.parse(term);
  } catch {
    return term.slice(1, -1);
  }
}

const asTerm = (label) => (/[,"\p{Cc}]|^\s|\s$|^$/u.test(label) ? JSON.stringify(label) : label);

function termsOf(query) {
  if (query.trim() && foldedLabels.includes(folded(query))) return [query.trim()];
  const terms = query.match(/\s*"(?:[^"\\]|\\.)*"\s*(?=,|$)|[^,]+/g) ?? [];
  return terms.map((term) => term.trim()).filter(Boolean);
}

// A demand for each term in each box: the sides to look at, and a mark on each item that will do.
function demandsOf(state) {
  const boxes = kind === "rule" ? ["search", ...sideNames] : ["search"];
  return boxes.flatMap((box) =>
    termsOf(state[box] ?? "").map((term) => {
      const marks = new Uint8Array(labels.length);
      for (const code of codesFor(term)) marks[code] = 1;
      return { term, marks, where: box === "search" ? sideNames : [box] };
    }),
  );
}

function meets(line, { marks, where }) {
  for (const side of where) {
    const { offsets, items } = sides[side];
    for (let i = offsets[line]; i < offsets[line + 1]; i++) if (marks[items[i]]) return true;
  }
  return false;
}

const orders = new Map();

// `order` is a column's name, after a minus if it is to fall. Ties stay in the result's order.
function sorted(order) {
  if (!orders.has(order)) {
    const lines = Array.from({ length: nLines }, (_, line) => line);
    const values = numbers[order.replace("-", "")];
    const sign = order.startsWith("-") ? -1 : 1;
    if (values) lines.sort((a, b) => sign * (values[a] - values[b]) || a - b);
    orders.set(order, lines);
  }
  return orders.get(order);
}

function linesFor(state, demands) {
  const tests = [
    state.line && ((line) => line === Number(state.line)),
    state.group && ((line) => numbers.group?.[line] === Number(state.group)),
    state.direction && kind === "pair" && ((line) => directionOf(line) === state.direction),
    ...demands.map((demand) => (line) => meets(line, demand)),
  ];
  return tests.filter(Boolean).reduce((lines, test) => lines.filter(test), sorted(state.sort));
}
