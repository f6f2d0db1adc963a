for (const name of Object.keys(DATA.tables)) new Table(name);

// Only the chosen figures are in the page: a browser is slow to load a hundred.
for (const [name, figures] of Object.entries(DATA.figures)) {
  const section = $(`#${name}`), choice = $(".choice", section);
  const show = () => {
    const label = choice ? choice.value : Object.keys(figures)[0];
    const alt = `${$("h2", section).textContent}: ${label}`;
    $(".figures", section).replaceChildren(...figures[label].map((src) => html("img", { src, alt })));
  };
  choice?.addEventListener("change", show);
  show();
}
