// Ties the controls to the list. The address holds the state, so Back and links restore it.
const FIRST_LINES = 50;
const MORE_LINES = 250;
const byId = (id) => document.getElementById(id);
const table = byId("results");
const controls = [...document.querySelectorAll(".tools input, .tools select")];
const firstOrder = (name) => (name.startsWith("p_") ? name : `-${name}`);
let state, demands, found, shownColumns;

function readAddress() {
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!columns.some(({ name }) => state.sort?.replace(/^-/, "") === name)) {
    state.sort = state.sort === "none" ? "" : report.order;
  }
  render();
}

function change(changes, isNewStep = false) {
  state = { ...state, line: "", ...changes };
  render();
  const sort = state.sort === report.order ? "" : state.sort || "none";
  const kept = Object.entries({ ...state, sort }).filter(([, value]) => value);
  history[isNewStep ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(kept)}`);
}

function fillControls() {
  for (const control of controls) {
    const value = control.id === "sort" ? state.sort.replace("-", "") : (state[control.id] ?? "");
    if (control.value !== value) control.value = value;
  }
}

function render() {
  const sortedBy = state.sort.replace("-", "");
  fillControls();
  demands = demandsOf(state);
  found = linesFor(state, demands);
  shownColumns = columns.filter((column) => column.isShown || column.name === sortedBy);
  byId("meanings").replaceChildren(...shownColumns.map((column) => meaning(column, column.title)));
  table.replaceChildren(make("thead", {}, headings(shownColumns, state.sort)));
  table.hidden = byId("download").hidden = found.length === 0;
  byId("clear").hidden = filters().length === 0;
  showMore(FIRST_LINES);
  if (state.line && found.length) {
    toggle(table.tBodies[0]);
    byId("shown").scrollIntoView();
    table.querySelector(".opener").focus({ preventScroll: true });
  }
}

function showMore(n) {
  const start = table.tBodies.length;
  table.append(...found.slice(start, start + n).map((line) => tableLine(line, shownColumns, demands)));
  byId("more").hidden = table.tBodies.length === found.length;
  byId("shown").textContent = status();
}

// The filters in words, which a printed page needs as it has no boxes.
function filters() {
  const where = { antecedent: "If has", consequent: "Then has" };
  return [
    ...demands.map((d) => `${(d.where.length === 1 && where[d.where[0]]) || "with"} ${printable(d.term)}`),
    state.group && `in ${printable(report.groups[state.group] ?? "no group")}`,
    state.direction,
    state.line && `#${state.line}`,
  ].filter(Boolean);
}

function status() {
  const words = filters().join("; ");
  if (found.length === 0) return `No ${kind} on this page matches (${words}).`;
  const count = words ? `${whole(found.length)} of ${counted(nLines, kind)} (${words})` : counted(nLines, kind);
  const cut = table.tBodies.length < found.length ? ` The first ${whole(table.tBodies.length)} are shown.` : "";
  return `${count}.${cut}${namesakes()}`;
}

// A whole name finds that item alone, so say if others have it in theirs.
function namesakes() {
  const hints = demands.map(({ term, marks }) => {
    const n = codesFor(`${term}*`).filter((code) => !marks[code]).length;
    return n ? ` Type ${printable(term)}* to include ${counted(n, `other ${nouns.item}`)}.` : "";
  });
  return hints.join("");
}

function toggle(body) {
  const isOpen = body.rows.length > 1;
  if (isOpen) body.rows[1].remove();
  else body.append(details(Number(body.dataset.line), shownColumns.length + 2));
  body.querySelector(".opener").ariaExpanded = String(!isOpen);
}

function sortBy(name) {
  const reversed = state.sort === name ? `-${name}` : name;
  change({ sort: state.sort.replace("-", "") === name ? reversed : firstOrder(name) });
  table.querySelector(`[data-sort="${name}"]`).focus();
}

// A click adds the item to its box, or takes it out again.
function filterBy({ code, side }) {
  const box = side === "items" ? "search" : side;
  const terms = termsOf(state[box] ?? "");
  const isThis = (term) => String(codesFor(term)) === code;
  const others = terms.filter((term) => !codesFor(term).includes(Number(code)));
  const kept = others.map((term) => (labels.includes(term) ? asTerm(term) : term));
  if (!terms.some(isThis)) kept.push(asTerm(labels[code]));
  change({ [box]: kept.join(", ") }, true);
  byId(box).scrollIntoView({ block: "nearest" });
}

function onClick({ target }) {
  const body = target.closest("tbody[data-line]");
  const isSelecting = !getSelection().isCollapsed && !target.matches("button");
  if (target.dataset.sort) sortBy(target.dataset.sort);
  else if (target.matches(".copy")) copy(target, Number(body.dataset.line));
  else if (isSelecting) return;
  else if (target.dataset.code) filterBy(target.dataset);
  else if (target.closest(".summary")) toggle(body);
}

function startList() {
  for (const { name, title } of columns) byId("sort").add(new Option(title, name));
  report.groups.forEach((name, place) => byId("group").add(new Option(printable(name), place)));
  for (const control of controls) {
    control.addEventListener("input", () => {
      const { id, value } = control;
      change({ [id]: id === "sort" && value ? firstOrder(value) : value });
    });
  }
  table.addEventListener("click", onClick);
  byId("more").addEventListener("click", () => {
    const first = table.tBodies.length;
    showMore(MORE_LINES);
    table.tBodies[first].querySelector(".opener").focus();
  });
  byId("download").addEventListener("click", () => download(found));
  byId("clear").addEventListener("click", () => {
    state = { sort: state.sort };
    change({}, true);
    byId("search").focus();
  });
  addEventListener("hashchange", readAddress);
  // A browser may empty the boxes of a page that it keeps for Back.
  addEventListener("pageshow", fillControls);
  // A second click on a link changes no address, and should still lead to its line.
  addEventListener("click", ({ target }) => target.hash && target.hash === location.hash && readAddress());
  readAddress();
}

byId("findings")?.append(...report.leading.map(finding));
document.addEventListener("copy", guardSelection);
if (table) startList();
document.body.removeAttribute("aria-busy");
