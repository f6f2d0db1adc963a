let chosen = null; // a row of the players' table

const playback = new Playback($("video"), () => show());
const timeline = $("#timeline") && new Timeline($("#timeline"), (frame) => playback.seek(frame));
const players = new Table("players", choose);
const events = DATA.tables.events && new Table("events", (row) => {
  events.mark(row);
  playback.seek(DATA.events[row].frame);
  $("#screen").scrollIntoView({ behavior: "smooth", block: "nearest" });
});

function show() {
  const { frame, playing, video } = playback, moment = momentAt(frame);
  document.body.dataset.frame = DATA.first_frame + frame;
  $("#play").textContent = playing ? "Pause" : "Play";
  $("#position").value = frame;
  $("#clock").replaceChildren(clockText(times[frame]), html("span", {}, ` · frame ${DATA.first_frame + frame}`));
  drawBoxes(moment, chosen, !(video && DATA.video.is_annotated));
  if (!timeline) return;
  drawMap(moment, chosen, $("#lanes")?.checked, choose);
  timeline.show(frame);
  showCarrier(moment.sample);
}

function showCarrier(sample) {
  const value = values?.value[sample], carrier = DATA.stays[values?.carrier[sample]];
  const name = carrier && players.rows[carrier.person]?.[0];
  const dot = html("i", { class: `dot ${carrier?.group}` });
  $("#carrier").replaceChildren(...(name ? [dot, `${name} has the puck`] : []));
  $("#value").textContent =
    Number.isFinite(value) ? `Value ${cellText(value, { style: "percent", digits: 1 })}` : "";
}

// Choosing a player who is out of view goes to their next time in it.
function choose(person) {
  chosen = person === chosen ? null : person;
  players.mark(chosen);
  showHeat();
  const isChosen = (stay) => DATA.stays[stay].person === chosen;
  if (chosen === null || momentAt(playback.frame).people.some(({ stay }) => stay.person === chosen)) return show();
  const from = sightings.starts[lastUpTo(samples.frame, playback.frame) + 1];
  const later = sightings.stay.findIndex((stay, row) => row >= from && isChosen(stay));
  const row = later < 0 ? sightings.stay.findIndex(isChosen) : later;
  playback.seek(row < 0 ? playback.frame : samples.frame[lastUpTo(sightings.starts, row)]);
}

function showHeat() {
  if (!$("#heat")) return;
  const who = chosen === null ? "the skaters were" : `${players.rows[chosen][0]} was`;
  $("#heat-caption").textContent =
    drawHeat(chosen) ? `Where ${who} while in view` : "Never placed on the rink in live play";
}

function step(frames) {
  playback.pause();
  playback.seek(playback.frame + frames);
}

$("#play").onclick = $("#screen").onclick = () => playback.toggle();
$("#back").onclick = () => step(-1);
$("#forward").onclick = () => step(1);
$("#speed").onchange = ({ target }) => playback.setSpeed(Number(target.value));
$("#position").max = times.length - 1;
$("#position").oninput = ({ target }) => playback.seek(Number(target.value));
$("#lanes")?.addEventListener("change", show);
document.onkeydown = (press) => {
  if (press.altKey || press.ctrlKey || press.metaKey || press.target.matches("[type=search], select")) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[press.key];
  if (direction) step(direction * (press.shiftKey ? Math.round(DATA.fps) : 1));
  else if (press.key === " " && !press.target.matches("button, [type=checkbox]")) playback.toggle();
  else return;
  press.preventDefault();
};

playback.seek(0);
showHeat();
