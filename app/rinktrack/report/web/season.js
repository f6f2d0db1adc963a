for (const name of Object.keys(DATA.tables)) new Table(name);

for (const choice of document.querySelectorAll(".choice")) {
  choice.onchange = () => choice.parentNode.querySelectorAll(".figures").forEach((figures, index) => {
    figures.hidden = index !== choice.selectedIndex;
  });
}
