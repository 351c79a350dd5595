'use strict';
// The pictures of one failure: expected, actual and diff, which pan and zoom together.

// Children that are strings become text, never markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(child => child || child === 0));
  return node;
}

function canvasOf(width, height) {
  return element('canvas', {width, height}).getContext('2d', {willReadFrequently: true});
}

// As stored values: a gamma chunk or a colour profile must not change what is shown.
async function loadPng(number) {
  if (number === undefined) return null;
  const text = document.getElementById(`png-${number}`).textContent;
  const characters = atob(text.slice(text.indexOf(',') + 1));
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  const bitmap = await createImageBitmap(new Blob([bytes]), {colorSpaceConversion: 'none'});
  const {width, height} = bitmap;
  const context = canvasOf(width, height);
  context.drawImage(bitmap, 0, 0);
  return {canvas: context.canvas, width, height, data: context.getImageData(0, 0, width, height).data};
}

// The mask has eight pixels in each of its own.
const isWrong = (mask, x, y) => mask.data[(y * mask.width + (x >> 3)) * 4] >> (x & 7) & 1;

// Up to so many wrong pixels are each drawn large enough to see at any zoom.
const MOST_DOTS = 5000, DOT_SIZE = 2.5;

function paintDiff(base, wrong) {
  const {width, height} = base;
  const context = canvasOf(width, height);
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer), dots = [];
  for (let i = 0, at = 0; i < pixels.length; i++, at += 4) {
    const grey = 178 + (base.data[at] + 2 * base.data[at + 1] + base.data[at + 2]) * 77 / 1020;
    const x = i % width, y = i / width | 0;
    pixels[i] = isWrong(wrong, x, y) ? 0xff2000e0 : 0xff000000 | (grey | 0) * 0x010101;
    if (dots.length <= MOST_DOTS && isWrong(wrong, x, y)) dots.push([x, y]);
  }
  context.putImageData(image, 0, 0);
  return {canvas: context.canvas, width, height, dots: dots.length > MOST_DOTS ? [] : dots};
}

// Who drew each pixel of the reference's image. pictures.c says how the two planes are packed.
class Owners {
  constructor(parts, instances, draws) {
    Object.assign(this, {parts, instances, draws, width: parts.width, height: parts.height});
    let total = 0;
    this.firstParts = draws.map(([count]) => (total += count) - count);
  }

  static key(part, instance) { return (part + 1) * 2 ** 26 + instance; }

  keyOf({draw, part, instance}) { return Owners.key(this.firstParts[draw] + part, instance); }

  // 0 for the background, and outside the picture.
  keyAt(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return 0;
    const at = (y * this.width + x) * 4, high = this.parts.data, low = this.instances.data;
    const part = high[at] | high[at + 1] << 8 | (high[at + 2] & 63) << 16;
    const instance = low[at] | low[at + 1] << 8 | low[at + 2] << 16 | (high[at + 2] >> 6) << 24;
    return part && Owners.key(part - 1, instance);
  }

  describe(key) {
    if (!key) return 'background';
    const part = Math.floor(key / 2 ** 26) - 1;
    const draw = this.firstParts.findLastIndex(first => first <= part);
    const name = this.draws[draw][1] ? ` "${this.draws[draw][1]}"` : '';
    return `draw ${draw}${name}, part ${part - this.firstParts[draw]}, instance ${key % 2 ** 26}`;
  }

  // For each of the keys that shows: the path around its pixels, and the box around that.
  trace(keys) {
    const shapes = new Map();
    for (let y = 0; y < this.height; y++) {
      for (let x = 0, previous = 0, wanted = false; x < this.width; x++) {
        const key = this.keyAt(x, y);
        if (key !== previous) [previous, wanted] = [key, keys.has(key)];
        if (!wanted) continue;
        if (!shapes.has(key)) shapes.set(key, {path: new Path2D(), left: x, top: y, right: x});
        this.traceAround(shapes.get(key), key, x, y);
      }
    }
    return shapes;
  }

  traceAround(shape, key, x, y) {
    const edge = (x0, y0, x1, y1) => { shape.path.moveTo(x0, y0); shape.path.lineTo(x1, y1); };
    if (this.keyAt(x - 1, y) !== key) edge(x, y, x, y + 1);
    if (this.keyAt(x + 1, y) !== key) edge(x + 1, y, x + 1, y + 1);
    if (this.keyAt(x, y - 1) !== key) edge(x, y, x + 1, y);
    if (this.keyAt(x, y + 1) !== key) edge(x, y + 1, x + 1, y + 1);
    shape.left = Math.min(shape.left, x);
    shape.right = Math.max(shape.right, x + 1);
    shape.bottom = y + 1;
  }
}

const MOST_ZOOM = 64, GRID_FROM_ZOOM = 12, MOST_INSTANCE_BUTTONS = 12, DRAG_FROM_PIXELS = 4;

class Viewer {
  static async create(root, pictures, faulty) {
    const roles = ['expected', 'actual', 'wrong', 'parts', 'instances'];
    const [expected, actual, wrong, parts, instances] =
        await Promise.all(roles.map(role => loadPng(pictures[role])));
    const diff = wrong && paintDiff(expected || actual, wrong);
    const owners = parts && new Owners(parts, instances, pictures.draws);
    return new Viewer(root, pictures, {expected, actual, diff, wrong, owners, faulty});
  }

  constructor(root, pictures, loaded) {
    Object.assign(this, loaded, {root, origin: pictures.origin, marks: true, nextSpot: 0});
    this.spots = (pictures.spots || []).map(([x, y, ...size]) =>
      [x - this.origin[0], y - this.origin[1], ...size]);
    this.shapes = this.owners?.trace(new Set(this.faulty.map(one => this.owners.keyOf(one))));
    this.panes = [['Expected', this.expected], ['Actual', this.actual], ['Diff', this.diff]]
        .filter(([, image]) => image).map(([title, image]) => this.pane(title, image));
    this.width = Math.max(...this.panes.map(pane => pane.image.width));
    this.height = Math.max(...this.panes.map(pane => pane.image.height));
    this.readout = element('div', {className: 'readout'});
    root.append(this.controls(),
        element('div', {className: 'panes'}, ...this.panes.map(pane => pane.figure)), this.readout,
        this.instanceButtons());
    this.point(null);
    this.fit();
    new ResizeObserver(() => this.draw()).observe(root);
  }

  pane(title, image) {
    const canvas = element('canvas');
    const caption = element('figcaption', {}, `${title} `,
        element('span', {className: 'quiet'}, `${image.width}×${image.height}`));
    const pane = {image, canvas, figure: element('figure', {className: title.toLowerCase()}, caption, canvas)};
    let press = null;
    canvas.onpointerdown = event => {
      press = {event, centre: this.centre, dragged: false};
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
      const moved = press && [event.clientX - press.event.clientX, event.clientY - press.event.clientY];
      if (press && (press.dragged ||= Math.hypot(...moved) >= DRAG_FROM_PIXELS)) {
        this.centre = press.centre.map((start, axis) => start - moved[axis] / this.scale);
      }
      this.point(this.locate(canvas, event));
      this.draw();
    };
    canvas.onpointerup = event => {
      if (press && !press.dragged && !event.button) {
        this.zoomBy(event.shiftKey ? 1 / 4 : 4, this.locate(canvas, event));
      }
      press = null;
    };
    canvas.onpointerleave = () => { this.point(null); this.draw(); };
    canvas.onwheel = event => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, this.locate(canvas, event));
    };
    return pane;
  }

  controls() {
    const button = (label, onclick, className = '') => element('button', {onclick, className}, label);
    const views = this.panes.length < 2 ? [] : [null, ...this.panes];
    this.viewButtons = views.map(pane => [pane,
      button(pane ? pane.figure.firstChild.firstChild.data.trim() : 'Side by side', () => this.show(pane))]);
    this.viewButtons[0]?.[1].setAttribute('aria-pressed', true);
    this.zoomLabel = element('span', {className: 'quiet zoom'});
    const marks = element('input', {type: 'checkbox', checked: true,
      onchange: () => { this.marks = marks.checked; this.draw(); }});
    const flip = () => this.show(this.panes[this.only === this.panes[1] ? 0 : 1]);
    return element('div', {className: 'row controls'}, ...this.viewButtons.map(([, node]) => node),
        this.expected && this.actual && button('Flip', flip, 'gap'),
        this.spots.length > 0 &&
            button('Next difference', () => this.frame(...this.spots[this.nextSpot++ % this.spots.length]), 'gap'),
        button('Fit', () => this.fit(), 'gap'), button('−', () => this.zoomBy(1 / 2, this.centre)),
        button('+', () => this.zoomBy(2, this.centre)), this.zoomLabel,
        element('label', {className: 'gap'}, marks, ' Outlines'));
  }

  instanceButtons() {
    const buttons = this.faulty.slice(0, MOST_INSTANCE_BUTTONS).map(one => {
      const shape = this.shapes?.get(this.owners.keyOf(one));
      const onclick = () => this.frame(shape.left, shape.top, shape.right - shape.left, shape.bottom - shape.top);
      return element('button', {onclick, disabled: !shape},
          `draw ${one.draw}, part ${one.part}, instance ${one.instance}: ${one.problem}`);
    });
    const rest = this.faulty.length - buttons.length;
    return element('div', {className: 'row instances', hidden: !buttons.length}, ...buttons,
        rest > 0 && `and ${rest} more`);
  }

  // One pane alone and large, or all of them.
  show(only) {
    this.only = only;
    for (const pane of this.panes) pane.figure.hidden = Boolean(only) && pane !== only;
    for (const [pane, button] of this.viewButtons) button.setAttribute('aria-pressed', pane === only);
    this.draw();
  }

  get paneSize() {
    const width = (this.only || this.panes[0]).figure.clientWidth;
    return [width, Math.round(Math.max(160, Math.min(width * this.height / this.width, innerHeight * 0.7)))];
  }

  get fitScale() {
    const [width, height] = this.paneSize;
    return Math.min(width / this.width, height / this.height);
  }

  // Screen pixels for each of the picture's.
  get scale() { return this.zoom ?? this.fitScale; }

  fit() {
    this.zoom = null;
    this.centre = [this.width / 2, this.height / 2];
    this.draw();
  }

  frame(x, y, width, height) {
    const [paneWidth, paneHeight] = this.paneSize;
    const filling = Math.min(paneWidth / width, paneHeight / height);
    this.zoom = Math.max(this.fitScale, Math.min(MOST_ZOOM / 2, Math.floor(filling * 0.6)));
    this.centre = [x + width / 2, y + height / 2];
    this.draw();
  }

  zoomBy(factor, fixed) {
    const before = this.scale;
    if (before * factor <= this.fitScale * 1.001) return this.fit();
    this.zoom = Math.min(Math.max(MOST_ZOOM, this.fitScale), before * factor);
    this.centre = this.centre.map((centre, axis) => fixed[axis] + (centre - fixed[axis]) * before / this.zoom);
    this.draw();
  }

  locate(canvas, event) {
    const box = canvas.getBoundingClientRect();
    return [this.centre[0] + (event.clientX - box.left - box.width / 2) / this.scale,
      this.centre[1] + (event.clientY - box.top - box.height / 2) / this.scale];
  }

  point(place) {
    const [x, y] = place ? place.map(Math.floor) : [-1, -1];
    this.pixel = x >= 0 && y >= 0 && x < this.width && y < this.height ? [x, y] : null;
    if (!this.pixel) {
      const cropped = this.origin.some(Boolean) ? ` This is the part from ${this.origin} on.` : '';
      this.readout.replaceChildren(element('span', {className: 'quiet'},
          `Point at a pixel to read it. Click to zoom in, shift-click to zoom out, drag to pan.${cropped}`));
      return;
    }
    this.readout.replaceChildren(element('span', {}, `${x + this.origin[0]},${y + this.origin[1]}`),
        this.colourAt('expected', x, y), this.colourAt('actual', x, y),
        this.wrong && isWrong(this.wrong, x, y) ? element('span', {className: 'badge bad'}, 'wrong') : '',
        this.owners ? element('div', {className: 'owner'}, this.ownerAt(x, y)) : '');
  }

  ownerAt(x, y) {
    const key = this.owners.keyAt(x, y);
    const fault = this.faulty.find(one => this.owners.keyOf(one) === key);
    return this.owners.describe(key) + (fault ? `: ${fault.problem}` : '');
  }

  colourAt(role, x, y) {
    const image = this[role];
    if (!image || x >= image.width || y >= image.height) return '';
    const [red, green, blue, alpha] = image.data.subarray((y * image.width + x) * 4);
    const swatch = element('span', {className: 'swatch'});
    swatch.style.background = `rgb(${red} ${green} ${blue})`;
    // A canvas multiplies colours by alpha, and so loses some or all of them.
    const colour = alpha === 0 ? '? ? ?' : `${alpha < 255 ? '≈' : ''}${red} ${green} ${blue}`;
    return element('span', {}, swatch, `${role} ${colour} ${alpha}`);
  }

  draw() {
    const [width, height] = this.paneSize, scale = this.scale, density = devicePixelRatio;
    if (!width) return;
    this.zoomLabel.textContent = `${Math.round(scale * 100)}%`;
    for (const {canvas, image, figure} of this.panes) {
      if (figure.hidden) continue;
      canvas.style.height = `${height}px`;
      Object.assign(canvas, {width: width * density, height: height * density});
      const context = canvas.getContext('2d');
      context.setTransform(scale * density, 0, 0, scale * density,
          (width / 2 - this.centre[0] * scale) * density, (height / 2 - this.centre[1] * scale) * density);
      context.imageSmoothingEnabled = scale * density < 1;
      context.drawImage(image.canvas, 0, 0);
      this.drawMarks(context, scale, image);
    }
  }

  drawMarks(context, scale, image) {
    const stroke = (path, colour, width) => {
      Object.assign(context, {strokeStyle: colour, lineWidth: width / scale, lineCap: 'square'});
      context.stroke(path);
    };
    const boxes = list => {
      const path = new Path2D();
      for (const box of list) path.rect(...box);
      return path;
    };
    if (scale >= GRID_FROM_ZOOM) stroke(this.grid(), '#8886', 1);
    if (image === this.diff && scale < DOT_SIZE) {
      const size = DOT_SIZE / scale;
      context.fillStyle = '#e00020';
      for (const [x, y] of this.diff.dots) context.fillRect(x + (1 - size) / 2, y + (1 - size) / 2, size, size);
    }
    if (this.marks) {
      const outlines = new Path2D();
      // Until pixels are large, outlines would hide the diff, and many would hide what was drawn.
      const hides = image === this.diff || (image === this.actual && this.faulty.length > MOST_INSTANCE_BUTTONS);
      if (!hides || scale >= 4) for (const shape of this.shapes?.values() ?? []) outlines.addPath(shape.path);
      stroke(outlines, '#000a', scale >= 4 ? 4 : 2);
      stroke(outlines, '#00f0ff', scale >= 4 ? 2 : 1);
      const small = this.spots.filter(([, , width, height]) => width * height < this.width * this.height / 20);
      stroke(boxes(small), '#ff8c00', 2);
    }
    if (this.pixel && scale >= 4) {
      stroke(boxes([[...this.pixel, 1, 1]]), '#000', 3);
      stroke(boxes([[...this.pixel, 1, 1]]), '#fff', 1);
    }
  }

  grid() {
    const path = new Path2D();
    const [[left, right], [top, bottom]] = [this.width, this.height].map((side, axis) => {
      const reach = this.paneSize[axis] / this.scale / 2;
      return [Math.max(0, Math.floor(this.centre[axis] - reach)), Math.min(side, this.centre[axis] + reach)];
    });
    for (let x = left; x <= right; x++) { path.moveTo(x, top); path.lineTo(x, bottom); }
    for (let y = top; y <= bottom; y++) { path.moveTo(left, y); path.lineTo(right, y); }
    return path;
  }
}
