// Numbers and lines as text. The findings, the details and the clipboard all use these.
const MOST_NAMED = 4;
const FAR_AHEAD = 2;
const formatter = (options) => new Intl.NumberFormat("en", options).format;
const whole = formatter({ maximumFractionDigits: 0 });
const digits = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const FORMS = {
  whole,
  real: (x) => (Math.abs(x) >= 100 || x === 0 ? whole(x) : digits(x)),
  chance: (x) => (x === 0 ? "<1e-300" : x < 0.001 ? x.toExponential(1) : digits(x)),
  share(x) {
    if (x >= 0.995 && x < 1) return ">99%";
    return `${x >= 0.1 ? whole(100 * x) : Number((100 * x).toPrecision(2))}%`;
  },
};
const { real, share } = FORMS;
const cellText = (column, line) => FORMS[column.form](numbers[column.name][line]);
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const rows = (n) => counted(n, nouns.row);
const verb = (n, word) => (n === 1 ? `${word}s` : word);

// Control characters are spelled out, so that they cannot break a line or turn text around.
function printable(text) {
  const spelled = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, spelled);
}
const nameOf = (item) => printable(labels[item.code]);

function named(items, most = MOST_NAMED) {
  const names = items.map((item) => `“${nameOf(item)}”`);
  if (names.length > most + 1) names.splice(most, Infinity, `${whole(names.length - most)} more`);
  return new Intl.ListFormat("en-GB").format(names);
}

function aboutPattern(line, n) {
  const items = inOrder(itemsOf(line));
  const optional = items.filter(isOptional);
  const heart = items.filter((item) => !isOptional(item));
  if (!report.nRows) return [`${named(items)}.`, "This pattern was not counted."];
  const who = `${rows(n.count)} (${share(n.support)})`;
  const noise = "estimated_count" in n
    ? ` Before the noise there were about ${whole(n.estimated_count)}, give or take ${real(n.standard_error)}.`
    : "";
  if (!numbers.presence || items.every((item) => item.presence === 1)) {
    return [`${who} ${verb(n.count, "hold")} ${named(items)}.`, noise.trim()];
  }
  const mean = items.reduce((sum, item) => sum + item.presence, 0);
  const held = Number.isNaN(mean)
    ? `Each lacks at most ${n.max_missing} of its ${counted(items.length, nouns.item)}.`
    : `On average they hold ${mean.toFixed(1)} of its ${counted(items.length, nouns.item)}.`;
  // Rows that hold it all may count for another pattern, so they are not "of these".
  const all = n.exact_count ? ` In all the data, ${rows(n.exact_count)} ${verb(n.exact_count, "hold")} every one.` : "";
  const follow = `${who} ${verb(n.count, "follow")}`;
  if (!heart.length) return [`${follow} a loose mix of ${named(items, 3)}.`, held + all + noise];
  const built = `${follow} a pattern built on ${named(heart, 3)}`;
  if (!optional.length) return [`${built}.`, held + all + noise];
  // A small heart, such as salt alone, does not tell one pattern from another.
  if (heart.length < 3) return [`${built}, at times with ${named(optional, 4 - heart.length)}.`, held + all + noise];
  return [`${built}.`, `Optional: ${named(optional, 2)}. ${held}${all}${noise}`];
}

function aboutRule(line, n) {
  const [first, second] = sideNames.map((side) => named(itemsOf(line, side)));
  return [
    `${share(n.confidence)} of ${nouns.row}s with ${first} also hold ${second}.`,
    `That is ${whole(n.count)} of ${rows(n.antecedent_count)}, and ${real(n.lift)} times the ` +
      `${share(n.consequent_count / report.nRows)} among all ${nouns.row}s.`,
  ];
}

function aboutPair(line, n) {
  const direction = directionOf(line);
  return [
    `${named(itemsOf(line))} ${direction ? `${direction} each other` : "meet as by chance"}.`,
    `They share ${rows(n.count)}, where chance would give ${real(n.expected)}.`,
  ];
}

function aboutDifference(line, n) {
  const group = `“${printable(groupOf(line))}”`;
  const how = n.rest_support ? `${real(n.ratio)} times as common in` : "found only in";
  const items = itemsOf(line);
  return [
    `The pattern of ${named(items, 3)} is ${how} the group ${group}.`,
    `It is followed by ${whole(n.count)} of the group's ${rows(Math.round(n.count / n.support))} ` +
      `(${share(n.support)}), against ${share(n.rest_support)} of the others.${aboutItems(items)}`,
  ];
}

// How much of a difference's pattern its rows hold, and which item makes the difference.
function aboutItems(items) {
  if (items.length < 2) return "";
  if (!numbers.item_support) return ` They need not hold every ${nouns.item}.`;
  const mean = items.reduce((sum, item) => sum + item.presence, 0);
  const held = mean < items.length
    ? ` On average they hold ${mean.toFixed(1)} of its ${counted(items.length, nouns.item)}.`
    : "";
  const [first, second] = items.map((item) => item.inside - item.outside);
  if (first <= 0) return held;
  const degree = first > FAR_AHEAD * second ? "by far the most" : "most";
  return `${held} Of its ${nouns.item}s, ${named([items[0]])} sets the group apart ${degree}: it is in ` +
    `${share(items[0].inside)} of the group, and ${share(items[0].outside)} elsewhere.`;
}

// The finding in one sentence, and then what backs it.
function sentences(line) {
  const n = Object.fromEntries(columns.map(({ name }) => [name, numbers[name][line]]));
  const about = { pattern: aboutPattern, rule: aboutRule, pair: aboutPair, difference: aboutDifference };
  const [finding, backing] = about[kind](line, n);
  const where = n.count === 1 ? `that ${nouns.row}` : `its ${rows(n.count)}`;
  const worth = "value" in n ? ` Its ${nouns.item}s are worth ${real(n.value)} in ${where}.` : "";
  return [finding, (backing + worth).trim()];
}
