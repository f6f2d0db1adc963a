// Who was where at any frame. A long video stores every few frames, and the rest are interpolated.
const UNKNOWN = -32768;

function unpacked(arrays) {
  return arrays && Object.fromEntries(Object.entries(arrays).map(([name, { type, base64 }]) => {
    const text = atob(base64), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return [name, new globalThis[`${type}Array`](bytes.buffer)];
  }));
}

const { times } = unpacked(DATA.frames);
const [samples, sightings, lanes] = [DATA.samples, DATA.sightings, DATA.lanes].map(unpacked);
const values = unpacked(DATA.value);

function lastUpTo(sorted, limit) {
  let low = -1, high = sorted.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle;
    else high = middle;
  }
  return low;
}

const frameAt = (seconds) => Math.max(lastUpTo(times, seconds + 0.002), 0);
const rowOf = (array, row, width) => [...array.subarray(row * width, (row + 1) * width)];
const rowsAt = (starts, sample) =>
  Array.from({ length: starts[sample + 1] - starts[sample] }, (_, k) => starts[sample] + k);

// The page's y runs down, and the rink's towards the far boards.
function placeOf(centimetres, row) {
  const [x, y] = rowOf(centimetres, row, 2);
  return x === UNKNOWN ? null : [x / 100, -y / 100];
}

function sampled(sample) {
  const camera = rowOf(samples.camera, sample, 9);
  return {
    sample,
    camera: Number.isNaN(camera[0]) ? null : camera,
    puck: placeOf(samples.puck, sample),
    people: rowsAt(sightings.starts, sample).map((row) => ({
      stay: DATA.stays[sightings.stay[row]],
      place: placeOf(sightings.place, row),
      box: rowOf(sightings.box, row, 4),
    })),
  };
}

function momentAt(frame) {
  const sample = lastUpTo(samples.frame, frame), past = frame - samples.frame[sample];
  if (!(past < DATA.stride)) return { people: [] };
  const now = sampled(sample), gap = samples.frame[sample + 1] - samples.frame[sample];
  if (past && gap <= DATA.stride && samples.scene[sample + 1] === samples.scene[sample]) {
    const next = sampled(sample + 1);
    const between = (a, b) => (a && b ? a.map((v, k) => v + ((b[k] - v) * past) / gap) : a);
    now.puck = between(now.puck, next.puck);
    now.camera = between(now.camera, next.camera);
    for (const person of now.people) {
      const later = next.people.find(({ stay }) => stay === person.stay);
      person.place = between(person.place, later?.place);
      person.box = between(person.box, later?.box);
    }
  }
  return now;
}

// The picture's outline on the ice, cut off short of the horizon.
function iceInView(h) {
  const corners = [[0, 0], [DATA.width, 0], [DATA.width, DATA.height], [0, DATA.height]].map(
    ([u, v]) => [0, 3, 6].map((k) => h[k] * u + h[k + 1] * v + h[k + 2]));
  const least = 0.01 * Math.max(...corners.map((corner) => corner[2]));
  return corners.flatMap((a, k) => {
    const b = corners[(k + 1) % 4], share = (least - a[2]) / (b[2] - a[2]);
    const crossing = share > 0 && share < 1 ? [a.map((v, axis) => v + share * (b[axis] - v))] : [];
    return a[2] >= least ? [a, ...crossing] : crossing;
  }).map(([x, y, depth]) => [x / depth, -y / depth]);
}
