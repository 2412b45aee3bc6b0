// Sorts and filters each catalogue. Without scripts it is still a whole table, with the worst first.
for (const catalogue of document.querySelectorAll(".catalogue")) {
  const form = catalogue.querySelector("form");
  const body = catalogue.querySelector("tbody");
  const rows = [...body.rows];
  const headers = [...catalogue.querySelectorAll("th")];

  function filter() {
    const wanted = form.querySelector("input").value.trim().toLowerCase();
    const menus = [...form.querySelectorAll("select")].filter((menu) => menu.value);
    for (const row of rows) {
      const fitsMenus = menus.every((menu) => row.cells[menu.dataset.column].textContent === menu.value);
      row.hidden = !(fitsMenus && row.cells[0].textContent.toLowerCase().includes(wanted));
    }
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  }

  function sortBy(column) {
    const direction = headers[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    body.append(...[...rows].sort((first, second) => {
      const [one, other] = [first.cells[column], second.cells[column]];
      // Blank cells come last either way.
      if (!one.textContent || !other.textContent) return !one.textContent - !other.textContent;
      if (one.dataset.number && other.dataset.number) return direction * (one.dataset.number - other.dataset.number);
      return direction * one.textContent.localeCompare(other.textContent, undefined, { numeric: true });
    }));
  }

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  headers.forEach((header, column) => header.querySelector("button").addEventListener("click", () => sortBy(column)));
  filter();
}
