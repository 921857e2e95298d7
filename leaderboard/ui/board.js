// Runs once for the board's panel. Sorting stays in the browser; a name asks the server for its details.

function sortBy(heading) {
  const column = heading.cellIndex;
  const current = heading.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : column < 2; // rank and name start at the top
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const key = (row) => (column === 1 ? row.cells[1].firstChild.textContent : row.cells[column].dataset.value);
  const order = (a, b) => (column === 1 ? a.localeCompare(b) : a - b) * (ascending ? 1 : -1);
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows];
  const known = rows.filter((row) => key(row) !== undefined).sort((a, b) => order(key(a), key(b)));
  body.append(...known, ...rows.filter((row) => key(row) === undefined));
}

element.addEventListener("click", (event) => {
  if (event.target.closest(".lb-more button")) {
    element.querySelector(".lb-board").classList.add("lb-whole");
    element.querySelector(".lb-more").style.display = "none";
  }
  const cell = event.target.closest(".lb-board th button")?.parentElement;
  if (cell?.scope === "col") sortBy(cell);
  if (cell?.scope === "row") trigger("select", { index: 0, value: cell.parentElement.dataset.id });
});
