const FEW_ROWS = 4, FIRST_ROWS = 15, MORE_ROWS = 200, SHORT_TABLE = 32;
const alphabet = new Intl.Collator("en", { numeric: true });
const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function cellText(value, { style, digits }) {
  if (value === null) return "–";
  if (style === "text") return value;
  if (style === "clock") return clockText(value, digits);
  return value.toLocaleString("en", {
    style: style === "percent" ? "percent" : "decimal",
    signDisplay: style === "signed" ? "exceptZero" : "negative",
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  }).replace("-", "−");
}

// Sorting, search and download. `onChoose` gets a row's index in the data.
class Table {
  constructor(name, onChoose) {
    Object.assign(this, DATA.tables[name], { name, onChoose, words: [] });
    this.shown = this.rows.length > SHORT_TABLE ? FIRST_ROWS : SHORT_TABLE;
    this.order = this.rows.map((_, index) => index);
    this.body = html("tbody");
    this.more = html("button", { class: "more", onclick: () => this.draw(this.shown + MORE_ROWS) });
    this.heads = this.columns.map((column, place) =>
      html("th", { class: column.style, title: column.meaning },
        html("button", { onclick: () => this.sortBy(place) }, column.title)));
    const search = html("input", {
      type: "search", placeholder: "Search", "aria-label": `Search ${name}`,
      oninput: () => this.search(search.value),
    });
    $(`[data-table="${name}"]`).append(
      html("div", { class: "tools" }, this.rows.length > FEW_ROWS ? search : "",
        html("button", { class: "download", onclick: () => this.download() }, "Download CSV")),
      html("div", { class: "scroll" },
        html("table", {}, html("thead", {}, html("tr", {}, ...this.heads)), this.body)),
      this.more);
    this.draw();
  }

  sortBy(place) {
    const { style } = this.columns[place], now = this.heads[place].getAttribute("aria-sort");
    const rises = now ? now === "descending" : style === "text" || style === "clock";
    const compare = style === "text" ? alphabet.compare : (a, b) => a - b;
    this.order.sort((one, other) => {
      const a = this.rows[one][place], b = this.rows[other][place];
      if (a === null || b === null) return (a === null) - (b === null);
      return rises ? compare(a, b) : compare(b, a);
    });
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[place].setAttribute("aria-sort", rises ? "ascending" : "descending");
    this.draw();
  }

  search(text) {
    this.texts ??= this.rows.map((row) =>
      searchable(row.filter((cell) => typeof cell === "string").join(" ")));
    this.words = searchable(text).split(/\s+/).filter(Boolean);
    this.draw();
  }

  mark(index) {
    this.chosen = index;
    for (const row of this.body.rows) row.classList.toggle("chosen", row.dataset.index === `${index}`);
  }

  draw(shown = this.shown) {
    const found = this.order.filter((index) => this.words.every((w) => this.texts[index].includes(w)));
    this.shown = shown;
    this.body.replaceChildren(...found.slice(0, shown).map((index) => this.row(index)));
    this.more.hidden = found.length > 0 && found.length <= shown;
    this.more.disabled = !found.length;
    this.more.textContent = found.length ? `Show more (${found.length.toLocaleString("en")} in all)` : "No rows";
    this.mark(this.chosen);
  }

  row(index) {
    const cells = this.columns.map((column, place) =>
      html("td", { class: column.style }, cellText(this.rows[index][place], column)));
    if (this.groups) cells[0].prepend(html("i", { class: `dot ${this.groups[index]}` }));
    const choosing = this.onChoose && {
      tabindex: 0,
      onclick: () => this.onChoose(index),
      onkeydown: (press) => { if (press.key === "Enter") this.onChoose(index); },
    };
    return html("tr", { "data-index": index, ...choosing }, ...cells);
  }

  download() {
    // Without the mark at the start, Excel garbles accents.
    const href = URL.createObjectURL(new Blob(["\ufeff", this.csv], { type: "text/csv" }));
    html("a", { href, download: `${this.name}.csv` }).click();
  }
}
