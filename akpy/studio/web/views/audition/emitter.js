// The world from above: the listener in the middle, the emitter, and how far what is played carries.

import { call, latestOnly } from "../../frame/link.js";
import { roundStep, Surface, token } from "../../ui/canvas.js";
import { button, clamp, drag, fill, h, panel } from "../../ui/dom.js";
import { decibelsText, plain } from "../../ui/format.js";

const MARGIN = 14;
const HOLD_MS = 400;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Emitter {
  #surface = new Surface((...args) => this.#paint(...args));
  #readout = h("span.number");
  #caption = h("span.clipped");
  #place = { right: 0, ahead: 0 };
  #attenuations = [];
  #metres = 20; // from the listener to the nearest edge
  #touched = -Infinity;
  #send = latestOnly((place) => call("player.place", place));

  constructor() {
    const { canvas } = this.#surface;
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: "The emitter's place" });
    canvas.onpointerdown = (event) => {
      this.#point(event);
      drag(event, (move) => this.#point(move));
    };
    canvas.ondblclick = () => this.#move(0, 0);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(this.#metres * Math.exp(event.deltaY / 500));
    };
    canvas.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      const [x, y] = STEPS[event.key].map(
        (each) => each * roundStep(this.#metres / (event.shiftKey ? 8 : 50)),
      );
      this.#move(this.#place.right + x, this.#place.ahead + y);
    };
    const header = [
      h("h2", "Emitter"),
      h("span.spacer"),
      button({ icon: "zoom_out", title: "Zoom out", onclick: () => this.#zoom(this.#metres * 1.5) }),
      button({ icon: "zoom_in", title: "Zoom in", onclick: () => this.#zoom(this.#metres / 1.5) }),
      button({ icon: "my_location", title: "Put it at the listener", onclick: () => this.#move(0, 0) }),
    ];
    const footer = h("footer.row", this.#caption, h("span.spacer"), this.#readout);
    this.element = panel(header, this.#surface.element, footer);
    this.element.classList.add("emitter");
    this.setAttenuations(null, []);
  }

  setAttenuations(label, attenuations) {
    const reach = (all) => Math.max(0, ...all.map((each) => each.reach));
    if (attenuations.length && reach(attenuations) !== reach(this.#attenuations))
      this.#metres = Math.max(reach(attenuations), this.#distance) * 1.08;
    this.#attenuations = attenuations.toSorted((a, b) => b.reach - a.reach);
    const names = this.#attenuations.map(({ name }) => name).join(", ");
    const note = names ? ` uses ${names}` : " is 2D, and has no place";
    fill(this.#caption, label ? [label, h("span.muted", note)] : h("span.faint", "Drag to move it"));
    this.#changed();
  }

  show({ place: [right, , ahead] }) {
    const isSame = right === this.#place.right && ahead === this.#place.ahead;
    if (isSame || performance.now() - this.#touched < HOLD_MS) return;
    this.#place = { right, ahead };
    this.#changed();
  }

  get #distance() {
    return Math.hypot(this.#place.right, this.#place.ahead);
  }

  get #scale() {
    return Math.max(Math.min(this.#surface.width, this.#surface.height) / 2 - MARGIN, 1) / this.#metres;
  }

  #point(event) {
    const { width, height } = this.#surface;
    const { x, y } = this.#surface.at(event);
    this.#move(
      (clamp(x, 0, width) - width / 2) / this.#scale,
      (height / 2 - clamp(y, 0, height)) / this.#scale,
    );
  }

  #move(right, ahead) {
    [this.#place, this.#touched] = [{ right, ahead }, performance.now()];
    this.#send(this.#place);
    this.#changed();
  }

  #zoom(metres) {
    this.#metres = clamp(metres, 0.5, 20_000);
    this.#surface.redraw();
  }

  #changed() {
    const degrees = Math.round((Math.atan2(this.#place.right, this.#place.ahead) * 180) / Math.PI);
    const gain = this.#attenuations.length ? gainAt(this.#attenuations[0], this.#distance) : null;
    const level = gain !== null && (gain > 0 ? decibelsText(20 * Math.log10(gain)) : "silent");
    const parts = [`${this.#distance.toFixed(1)} m`, `${degrees}°`, level];
    this.#readout.textContent = parts.filter(Boolean).join("  ·  ");
    this.#surface.redraw();
  }

  #paint(context, width, height) {
    const scale = this.#scale;
    context.translate(width / 2, height / 2);
    const circle = (x, y, radius) => {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
    };
    const line = (x0, y0, x1, y1) => {
      context.beginPath();
      context.moveTo(x0, y0);
      context.lineTo(x1, y1);
      context.stroke();
    };

    if (this.#attenuations.length) {
      const [{ reach, gains }] = this.#attenuations;
      const glow = context.createRadialGradient(0, 0, 0, 0, 0, reach * scale);
      gains.forEach((gain, index) => {
        const alpha = Math.round(90 * Math.min(gain, 1) ** 0.6);
        glow.addColorStop(index / (gains.length - 1), token("pink") + alpha.toString(16).padStart(2, "0"));
      });
      context.fillStyle = glow;
      context.fillRect(-width / 2, -height / 2, width, height);
    }

    context.strokeStyle = token("grid");
    line(-width / 2, 0, width / 2, 0);
    line(0, -height / 2, 0, height / 2);
    context.fillStyle = token("text-faint");
    const step = roundStep(32 / scale);
    for (let metres = step; metres * scale < Math.hypot(width, height) / 2; metres += step) {
      circle(0, 0, metres * scale);
      context.stroke();
      if (metres * scale < height / 2 - 16) context.fillText(`${plain(metres)} m`, 5, metres * scale + 8);
    }

    context.strokeStyle = context.fillStyle = token("pink");
    context.textAlign = "center";
    context.setLineDash([4, 4]);
    for (const { name, reach } of this.#attenuations) {
      circle(0, 0, reach * scale);
      context.stroke();
      context.fillText(`${name} · ${plain(reach, 3)} m`, 0, -reach * scale - 9);
    }
    context.setLineDash([]);

    // One that is out of sight is shown at the edge.
    let [x, y] = [this.#place.right * scale, -this.#place.ahead * scale];
    const beyond = Math.max(1, Math.abs(x) / (width / 2), Math.abs(y) / (height / 2));
    [x, y] = [x / beyond, y / beyond];
    context.strokeStyle = token("line-strong");
    line(0, 0, x, y);

    context.fillStyle = token("text");
    context.fill(new Path2D("M-4 -6 L0 -13 L4 -6 Z M-10 -3 h3 v6 h-3 Z M7 -3 h3 v6 h-3 Z"));
    circle(0, 0, 7.5);
    context.fill();

    context.fillStyle = token("accent-soft");
    circle(x, y, 14);
    context.fill();
    context.fillStyle = token("accent");
    circle(x, y, 6);
    context.fill();
  }
}

function gainAt({ reach, gains }, distance) {
  const place = Math.min(distance / reach, 1) * (gains.length - 1);
  const [below, above] = [gains[Math.floor(place)], gains[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}
