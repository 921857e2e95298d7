// Runs once for the board's panel. The server sorts, so that an export has the screen's order.

element.addEventListener("click", (event) => {
  if (event.target.closest(".lb-more button")) element.classList.add("lb-whole");
  const cell = event.target.closest(".lb-board th button")?.parentElement;
  if (cell?.scope === "col") {
    const column = cell.dataset.column;
    const current = window.boardOrder ?? "";
    const again = current.replace(/^\+/, "") === column;
    const rising = again ? current === column : cell.cellIndex < 2; // rank and name start at the top
    window.boardOrder = rising ? `+${column}` : column;
    trigger("submit");
  }
  if (cell?.scope === "row") trigger("select", { index: 0, value: cell.parentElement.dataset.id });
});
