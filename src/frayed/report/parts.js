// Builds the page's elements. Text only ever enters as text nodes.
const ITEMS_A_FINDING = 7;
const ITEMS_A_LINE = 10;

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const bar = (value) => make("span", { class: "bar" }, make("i", { style: `width:${100 * value}%` }));

function block(stripes) {
  const runs = stripes.match(/0+|1+/g).map((run) => {
    return make("i", { class: run[0] === "1" ? "" : "lacks", style: `flex:${run.length}` });
  });
  return make("span", { class: "bar block" }, runs);
}

function bars(items, stripes) {
  const lines = items.map((item) => {
    const picture = stripes?.[item.place] ? block(stripes[item.place]) : bar(item.presence);
    const name = make("span", { class: isOptional(item) ? "optional" : "" }, nameOf(item));
    return make("div", {}, name, " ", picture, " ", make("data", {}, share(item.presence)));
  });
  return make("div", { class: "bars" }, lines);
}

// For each item of a difference, its share of the line's rows, of the group and of the others.
function sharesTable(line, items) {
  const titles = [`In these ${rows(numbers.count[line])}`, "In the whole group", "Elsewhere"];
  const cell = (value) => make("td", { class: "number" }, share(value), bar(value));
  const body = items.map((item) => {
    const name = make("td", { class: isOptional(item) ? "optional" : "" }, nameOf(item));
    return make("tr", {}, name, [item.presence, item.inside, item.outside].map(cell));
  });
  const head = make("tr", {}, make("td", {}), titles.map((title) => make("th", {}, title)));
  return make("table", { class: "shares" }, head, body);
}

function finding(line, place) {
  const [first, second] = sentences(line);
  const items = kind === "pattern" || numbers.item_support ? inOrder(itemsOf(line)) : [];
  const isDrawn = Boolean(numbers.item_support) || items.some((item) => item.presence < 1);
  const drawn = items.slice(0, ITEMS_A_FINDING);
  const more = isDrawn && items.length > ITEMS_A_FINDING ? `All ${items.length} ${nouns.item}s of` : "More on";
  const link = make("a", { href: `#line=${line}` }, `${more} ${kind} #${line}`);
  return make(
    "article",
    {},
    make("div", {}, make("h3", {}, first), make("p", {}, second, " ", link)),
    isDrawn && (numbers.item_support ? sharesTable(line, drawn) : bars(drawn, report.stripes[place])),
  );
}

// Items that were searched for are shown however long the line is.
function chips(line, side, demands) {
  const isWanted = ({ code }) => demands.some((d) => d.marks[code] && d.where.includes(side));
  const items = inOrder(itemsOf(line, side));
  const shown = items.filter((item, place) => place < ITEMS_A_LINE || isWanted(item));
  const elements = shown.map((item, place) => {
    const about = { class: isOptional(item) ? "item optional" : "item", "data-code": item.code };
    const chip = make(isWanted(item) ? "mark" : "span", { ...about, "data-side": side }, nameOf(item));
    return [place > 0 && make("span", { class: "comma" }, ", "), chip];
  });
  return [elements, shown.length < items.length && ` and ${whole(items.length - shown.length)} more`];
}

function headings(shownColumns, order) {
  const cells = shownColumns.map(({ name, title }) => {
    const cell = make("th", { class: "number" }, make("button", { "data-sort": name }, title));
    if (order.replace("-", "") === name) cell.ariaSort = order === name ? "ascending" : "descending";
    // Browsers leave buttons blank in the headings that they repeat on each sheet.
    cell.append(make("span", { class: "printed" }, title));
    return cell;
  });
  const title = kind === "rule" ? "If → Then" : nouns.item[0].toUpperCase() + nouns.item.slice(1) + "s";
  return make("tr", {}, make("th", {}, "#"), make("th", { class: "items" }, title), cells);
}

function tableLine(line, shownColumns, demands) {
  const items = sideNames.map((side, place) => [place > 0 && " → ", chips(line, side, demands)]);
  if (kind === "pair") items.push(" ", make("b", {}, directionOf(line)));
  if (kind === "difference") items.push(" in ", make("b", {}, printable(groupOf(line))));
  const cells = shownColumns.map((column) => {
    const picture = column.form === "share" && bar(numbers[column.name][line]);
    return make("td", { class: "number", "data-column": column.name }, cellText(column, line), picture);
  });
  const about = { class: "opener", "aria-expanded": false, "aria-label": `Details of ${kind} ${line}` };
  const opener = make("td", {}, make("button", about, String(line)));
  const summary = make("tr", { class: "summary" }, opener, make("td", { class: "items" }, items), cells);
  return make("tbody", { "data-line": line }, summary);
}

function details(line, width) {
  const lists = sideNames.map((side) => inOrder(itemsOf(line, side)));
  const hasShares = Boolean(numbers.item_support);
  const hasBars = !hasShares && lists[0].some((item) => item.presence < 1);
  const faint = sides.faint ? itemsOf(line, "faint") : [];
  const isCut = !hasShares && !hasBars && lists.some((items) => items.length > ITEMS_A_LINE);
  const content = [
    make("p", {}, sentences(line).join(" ")),
    hasShares && sharesTable(line, lists[0]),
    hasBars && [make("p", { class: "quiet" }, `How many of its ${nouns.row}s hold each:`), bars(lists[0])],
    isCut && make("p", {}, lists.map((items) => named(items, Infinity)).join(" → ")),
    faint.length > 0 && make("p", {}, `Now and then it also brings ${named(faint, 8)}.`),
    make("dl", { class: "quiet" }, columns.map((c) => meaning(c, `${c.title}: ${cellText(c, line)}`))),
    make(
      "p",
      { class: "control" },
      make("button", { class: "action copy" }, "Copy as text"),
      " ",
      make("a", { href: `#line=${line}` }, `Link to this ${kind}`),
    ),
  ];
  return make("tr", { class: "detail" }, make("td", { colspan: width }, content));
}

function meaning(column, title) {
  return make("div", {}, make("dt", {}, title), " ", make("dd", {}, `${column.meaning}.`));
}
