const PAGE_S = 40; // a longer video is shown a page at a time
const SYMBOLS = {
  pass: "M0,-5a5,5 0 1 0 0.01,0Z",
  shot: "M0,-7L6.5,5H-6.5Z",
  turnover: "M-6,-3.5L-3.5,-6L0,-2.5L3.5,-6L6,-3.5L2.5,0L6,3.5L3.5,6L0,2.5L-3.5,6L-6,3.5L-2.5,0Z",
  other: "M0,-6.5L6.5,0L0,6.5L-6.5,0Z",
};
const LABEL_PX = 6.2; // of one letter
const MARK_PX = 14;

// The value curve with the events above it.
class Timeline {
  constructor(element, onSeek) {
    Object.assign(this, { element, onSeek, left: DATA.has_curve ? 38 : 16, top: 46 });
    this.height = DATA.has_curve ? 156 : 72;
    element.style.height = `${this.height}px`;
    const scrub = ({ offsetX, buttons }) => {
      const share = Math.min(Math.max((offsetX - this.left) / this.span, 0), 0.9999);
      if (buttons) onSeek(frameAt(this.from + share * (this.to - this.from)));
    };
    element.onpointerdown = element.onpointermove = (pointer) =>
      pointer.target.closest(".event") || scrub(pointer);
    new ResizeObserver(() => this.draw()).observe(element);
  }

  x = (seconds) => this.left + (this.span * (seconds - this.from)) / (this.to - this.from);

  show(frame) {
    const length = times.at(-1) + 1 / DATA.fps - times[0], page = length / Math.ceil(length / PAGE_S);
    const from = times[0] + page * Math.floor((times[frame] - times[0]) / page);
    this.frame = frame;
    if (from !== this.from) {
      Object.assign(this, { from, to: from + page });
      this.draw();
    }
    this.cursor.setAttribute("transform", `translate(${this.x(times[frame])})`);
  }

  draw() {
    this.span = Math.max(this.element.clientWidth - this.left - 10, 1);
    this.bottom = this.height - 20;
    this.cursor = svg("path", { class: "cursor", d: `M0,${this.top - 6}V${this.bottom + 4}` });
    this.element.replaceChildren(
      ...this.gaps(), ...this.ticks(), ...(DATA.has_curve ? this.curve() : []), this.cursor, ...this.events());
    this.show(this.frame);
  }

  gaps() {
    return DATA.gaps.filter(([from, to]) => to > this.from && from < this.to).flatMap(([from, to, why]) => {
      const x = this.x(Math.max(from, this.from)), width = this.x(Math.min(to, this.to)) - x;
      const band = svg("rect", { class: "gap", x, width, y: this.top, height: this.bottom - this.top });
      const label = svg("text", { class: "middle", x: x + width / 2, y: (this.top + this.bottom) / 2 + 4 }, why);
      return DATA.has_curve && width > LABEL_PX * why.length ? [band, label] : [band];
    });
  }

  ticks() {
    const step = [1, 2, 5, 10].find((s) => this.x(this.from + s) - this.left > 55) ?? 20;
    const marks = [svg("path", { class: "grid", d: `M${this.left},${this.bottom}h${this.span}` })];
    for (let s = Math.ceil(this.from / step) * step; this.x(s) < this.left + this.span - 6; s += step) {
      marks.push(svg("text", { class: "middle", x: this.x(s), y: this.height - 4 }, clockText(s, 0)));
    }
    return marks;
  }

  curve() {
    const runs = [];
    let low = 0, high = 0.01, before;
    for (let k = 0; k < samples.frame.length; k++) {
      const frame = samples.frame[k], value = values.value[k], team = DATA.teams[values.team[k]];
      if (times[frame] < this.from || times[frame] > this.to || Number.isNaN(value)) continue;
      if (team !== runs.at(-1)?.team || frame - before > DATA.stride) runs.push({ team, points: [] });
      runs.at(-1).points.push([this.x(times[frame]), value]);
      [low, high, before] = [Math.min(low, value), Math.max(high, value), frame];
    }
    const step = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2].find((s) => (high - low) / s <= 4) ?? 0.5;
    const y = (value) => this.bottom - ((this.bottom - this.top - 6) * (value - low)) / (high - low);
    const marks = [];
    for (let level = Math.ceil(low / step); level * step <= high; level++) {
      const at = y(level * step), text = `${Number((100 * level * step).toFixed(1))}%`;
      marks.push(svg("path", { class: "grid", d: `M${this.left},${at}h${this.span}` }),
        svg("text", { class: "end", x: this.left - 6, y: at + 4 }, text));
    }
    for (const { team, points } of runs) {
      const line = `M${points.map(([x, value]) => [x, y(value)]).join("L")}`;
      marks.push(svg("path", { class: `area ${team}`, d: `${line}V${y(0)}H${points[0][0]}Z` }),
        svg("path", { class: `line ${team}`, d: line }));
    }
    return marks;
  }

  events() {
    const shown = DATA.events.filter(({ frame }) => times[frame] >= this.from && times[frame] < this.to);
    let freeFrom = 0, x = -Infinity;
    return shown.map(({ frame, symbol, group, title, story, is_sure }) => {
      // A mark that would hide the one before it steps aside.
      const due = this.x(times[frame]), half = (LABEL_PX * title.length) / 2;
      x = Math.min(Math.max(due, x + MARK_PX), due + 2 * MARK_PX, this.element.clientWidth - MARK_PX / 2);
      const fits = x - half > freeFrom && x + half < this.element.clientWidth;
      if (fits) freeFrom = x + half + 4;
      return svg("g", {
        class: `event ${group} ${is_sure ? "" : "unsure"}`,
        transform: `translate(${x},28)`,
        "data-frame": DATA.first_frame + frame,
        onclick: () => this.onSeek(frame),
      },
      svg("title", {}, story),
      svg("rect", { class: "target", x: -MARK_PX / 2, y: -26, width: MARK_PX, height: 38 }),
      svg("path", { d: SYMBOLS[symbol] }),
      ...(fits ? [svg("text", { class: "middle", y: -13 }, title)] : []));
    });
  }
}
