const OPEN_GAMMA = 0.5; // from this size on, a lane is drawn as open
const HEAT_CELLS_PER_M = 2, HEAT_BLUR_M = 1.3;

function drawMap(moment, chosen, showsLanes, onChoose) {
  const view = moment.camera ? `M${iceInView(moment.camera).join("L")}Z` : "";
  const shade = svg("path", { class: "shade", d: `M-99,-99H99V99H-99Z${view}` });
  $("#map .under").replaceChildren(shade);
  const marks = showsLanes && moment.camera ? laneMarks(moment) : [];
  for (const { stay, place } of moment.people.filter((person) => person.place)) {
    const isChosen = stay.person !== null && stay.person === chosen;
    marks.push(svg("g", {
      class: `person ${stay.group} ${isChosen ? "chosen" : ""}`,
      transform: `translate(${place})`,
      "data-track": stay.track_id,
      onpointerdown: () => onChoose(stay.person),
    },
    stay.is_goalie
      ? svg("rect", { x: -0.7, y: -0.7, width: 1.4, height: 1.4, rx: 0.2 })
      : svg("circle", { r: 0.78 }),
    svg("text", { y: -1.15 }, stay.tag)));
  }
  if (moment.puck) {
    const hidden = samples.puck_hidden[moment.sample] ? "unseen" : "";
    marks.push(svg("circle", { class: `puck ${hidden}`, cx: moment.puck[0], cy: moment.puck[1], r: 0.4 }));
  }
  if (!moment.camera) marks.push(svg("text", { class: "notice", y: 0.6 }, "This frame is not mapped"));
  $("#map .over").replaceChildren(...marks);
}

// A lane ends where its receiver is expected, and a dotted line leads there from the receiver.
function laneMarks({ sample, people }) {
  return rowsAt(lanes.starts, sample).flatMap((row) => {
    const points = [0, 1].map((end) => placeOf(lanes.ends, 2 * row + end));
    const gamma = lanes.gamma[row];
    const from = people.find(({ stay }) => stay.track_id === lanes.receiver[row])?.place;
    const course = from ? [svg("path", { class: "course", d: `M${from}L${points[1]}` })] : [];
    return [...course, svg("polyline", {
      class: `lane ${gamma >= OPEN_GAMMA ? "open" : "tight"}`,
      points: points.join(" "),
      "stroke-width": 0.15 + 0.2 * Math.min(gamma, 1.5),
    })];
  });
}

// An annotated video has its own marks, so only the chosen player gets a box there.
function drawBoxes(moment, chosen, showsAll) {
  $("#boxes").replaceChildren(...moment.people.flatMap(({ stay, box: [x, y, right, bottom] }) => {
    const isChosen = stay.person !== null && stay.person === chosen;
    const size = { x, y, width: Math.max(right - x, 0), height: Math.max(bottom - y, 0) };
    const fontSize = DATA.height / 36;
    const tag = svg("text", { x, y: y - fontSize / 3, "font-size": fontSize }, stay.tag);
    const parts = [svg("rect", size), ...(showsAll ? [tag] : [])];
    const box = svg("g", { class: `${stay.group} ${isChosen ? "chosen" : ""}` }, ...parts);
    return showsAll || isChosen ? [box] : [];
  }));
}

// `chosen` is a row of the players' table, or null for all skaters.
function drawHeat(chosen) {
  const { x, y, width, height } = $("#heat").viewBox.baseVal;
  const [columns, rows] = [width, height].map((side) => Math.round(side * HEAT_CELLS_PER_M));
  const counts = new Float32Array(columns * rows);
  const isCounted = DATA.stays.map(({ person, is_goalie }) =>
    (chosen === null ? person !== null && !is_goalie : person === chosen));
  for (let sample = 0; sample < samples.frame.length; sample++) {
    if (!samples.is_live[sample]) continue;
    for (let row = sightings.starts[sample]; row < sightings.starts[sample + 1]; row++) {
      const across = Math.floor(((sightings.place[2 * row] / 100 - x) * columns) / width);
      const down = Math.floor(((-sightings.place[2 * row + 1] / 100 - y) * rows) / height);
      if (isCounted[sightings.stay[row]] && across >= 0 && across < columns) counts[down * columns + across]++;
    }
  }
  const heat = blurredAndTurned(blurredAndTurned(counts, columns), rows), most = Math.max(...heat);
  const canvas = html("canvas", { width: columns, height: rows }), image = new ImageData(columns, rows);
  heat.forEach((value, cell) => {
    const share = Math.sqrt(value / most);
    image.data.set([40 - 32 * share, 140 - 92 * share, 205 - 98 * share, 240 * share], 4 * cell);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const picture = { x, y, width, height, preserveAspectRatio: "none", href: canvas.toDataURL() };
  $("#heat .under").replaceChildren(svg("image", picture));
  return most > 0;
}

// Blurs along the rows and turns them into columns; twice makes a whole blur.
function blurredAndTurned(cells, width) {
  const spread = HEAT_BLUR_M * HEAT_CELLS_PER_M, reach = Math.ceil(3 * spread);
  const height = cells.length / width, result = new Float32Array(cells.length);
  cells.forEach((count, cell) => {
    const row = Math.floor(cell / width), column = cell % width;
    for (let k = Math.max(column - reach, 0); count && k < Math.min(column + reach + 1, width); k++) {
      result[k * height + row] += count * Math.exp(-0.5 * ((k - column) / spread) ** 2);
    }
  });
  return result;
}
