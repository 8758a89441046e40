// What leaves the page: copied text and CSV. In neither can a label start a formula.
const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
const inert = (text) => (FORMULA.test(text) ? `'${text}` : text);
const fileName = location.pathname.split("/").pop();

function asText(line) {
  const titles = { items: "Items", antecedent: "If", consequent: "Then" };
  const entry = (item) =>
    `“${nameOf(item)}”${Number.isNaN(item.presence) ? "" : ` (${share(item.presence)})`}`;
  return [
    `${kind[0].toUpperCase()}${kind.slice(1)} #${line}: ${sentences(line).join(" ").trim()}`,
    ...sideNames.map((side) => `${titles[side]}: ${inOrder(itemsOf(line, side)).map(entry).join(", ")}`),
    ...columns.filter((c) => c.isShown).map((c) => `${c.title}: ${cellText(c, line)}`),
    // A file's whole address would name the reader's folders.
    `Link: ${location.protocol === "file:" ? fileName : location.href.split("#")[0]}#line=${line}`,
  ].join("\n");
}

async function copy(button, line) {
  try {
    await navigator.clipboard.writeText(asText(line));
    button.textContent = "Copied";
  } catch {
    const text = make("pre", {}, asText(line));
    button.replaceWith("Copy this text:", text);
    getSelection().selectAllChildren(text);
  }
}

function guardSelection(event) {
  const selected = String(getSelection());
  const safe = selected.replace(/[^\t\n]+/g, inert);
  if (safe === selected || document.activeElement.matches("input")) return;
  event.clipboardData.setData("text/plain", safe);
  event.preventDefault();
}

// As in an exported result, lists are JSON arrays.
function asCsv(lines) {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const list = (side, read) => (line) => quoted(JSON.stringify(itemsOf(line, side).map(read)));
  const fields = sideNames.map((side) => [side, list(side, (item) => labels[item.code])]);
  if (numbers.group) fields.push(["group", (line) => quoted(inert(groupOf(line)))]);
  for (const { name } of columns) {
    fields.push([name, (line) => String(numbers[name][line]).replace("Infinity", "inf")]);
  }
  if (numbers.presence) fields.push(["presence", list("items", (item) => item.presence)]);
  if (numbers.item_support) {
    fields.push(["item_support", list("items", (item) => item.inside)]);
    fields.push(["item_rest_support", list("items", (item) => item.outside)]);
  }
  const body = lines.map((line) => fields.map(([, read]) => read(line)).join(","));
  return `${fields.map(([name]) => name).join(",")}\n${body.join("\n")}\n`;
}

function download(lines) {
  // The mark at the start tells a spreadsheet that this is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", asCsv(lines)], { type: "text/csv" }));
  make("a", { href, download: `${kind}s.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
