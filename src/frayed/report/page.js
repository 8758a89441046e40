const table = document.getElementById("results");

function search() {
  const words = document.getElementById("search").value.toLowerCase().split(/[\s,]+/);
  let shown = 0;
  for (const body of table.tBodies) {
    const text = body.querySelector(".items").textContent.toLowerCase();
    body.hidden = !words.every((word) => text.includes(word));
    shown += !body.hidden;
  }
  document.getElementById("shown").textContent = `${shown} of ${table.tBodies.length}`;
}

function sortBy(heading) {
  const isNumber = heading.classList.contains("number");
  const before = heading.ariaSort ?? (isNumber ? "ascending" : "descending");
  const sign = before === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const cellOf = (body) => body.rows[0].cells[heading.cellIndex];
  const compare = isNumber
    ? (a, b) => a.dataset.value - b.dataset.value
    : (a, b) => a.textContent.localeCompare(b.textContent);
  table.append(...[...table.tBodies].sort((a, b) => sign * compare(cellOf(a), cellOf(b))));
}

function toggle(row) {
  const detail = row.nextElementSibling;
  detail.hidden = !detail.hidden;
  row.ariaExpanded = String(!detail.hidden);
}

if (table) {
  document.getElementById("search").addEventListener("input", search);
  table.addEventListener("click", ({ target }) => {
    if (target.closest("th")) sortBy(target.closest("th"));
    if (target.closest(".summary")) toggle(target.closest(".summary"));
  });
  table.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches(".summary")) toggle(target);
  });
  search();
}
