// The pictures of one failure: expected, actual and diff, which pan and zoom together.

const MOST_ZOOM = 64, GRID_FROM_ZOOM = 12, FEW_INSTANCES = 12, MOST_FRAMES = 64, DRAG_FROM_PIXELS = 4;
const WRONG = '#e00020', FRAME = '#ff8c00', OUTLINE = '#00f0ff';
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function swatch(style) {
  const node = element('span', {className: 'swatch'});
  Object.assign(node.style, style);
  return node;
}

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
    Object.assign(this, loaded, {root, origin: pictures.origin, marks: true, spot: -1});
    this.expectsReference = pictures.expects_reference;
    this.spots = this.wrong ? findSpots(this.wrong, this.diff) : [];
    this.shapes = this.owners?.trace(new Set(this.faulty.map(one => this.owners.keyOf(one))));
    this.panes = [['Expected', this.expected], ['Actual', this.actual], ['Diff', this.diff]]
        .filter(([, image]) => image).map(([title, image]) => this.pane(title, image));
    this.width = Math.max(...this.panes.map(pane => pane.image.width));
    this.height = Math.max(...this.panes.map(pane => pane.image.height));
    this.readout = element('div', {className: 'readout'});
    root.append(this.controls(), this.legend(),
        element('div', {}, element('div', {className: 'panes'}, ...this.panes.map(pane => pane.figure)), this.readout),
        this.instanceButtons(), element('p', {className: 'quiet help'},
            this.origin.some(Boolean) && `This is the part from ${this.origin} on. `,
            'Click zooms in, shift-click out, and dragging pans. Keys, on a picture: arrows read pixels, ' +
            'shift-arrows pan, + − 0 zoom, n and p go through the differences, f flips.'));
    this.point(null);
    this.fit();
    new ResizeObserver(() => this.draw()).observe(root);
  }

  pane(title, image) {
    const canvas = element('canvas', {tabIndex: 0, role: 'application',
      ariaLabel: `${title}: arrow keys read pixels`, onkeydown: event => this.takeKey(event)});
    const caption = element('figcaption', {}, `${title} `,
        element('span', {className: 'quiet'}, `${image.width}×${image.height}`));
    const pane = {title, image, canvas, figure: element('figure', {className: title.toLowerCase()}, caption, canvas)};
    let press = null;
    canvas.onpointerdown = event => {
      press = {event, centre: this.centre, dragged: false};
      canvas.setPointerCapture(event.pointerId);
      this.point(this.locate(canvas, event));
      this.draw();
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
      // A finger cannot hover, so its tap only reads.
      if (press && !press.dragged && !event.button && event.pointerType !== 'touch') {
        this.zoomBy(event.shiftKey ? 1 / 4 : 4, this.locate(canvas, event));
      }
      press = null;
    };
    canvas.onpointercancel = () => { press = null; };
    canvas.onwheel = event => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, this.locate(canvas, event));
    };
    return pane;
  }

  takeKey(event) {
    const actions = {
      '+': () => this.zoomBy(2), '=': () => this.zoomBy(2), '-': () => this.zoomBy(1 / 2), 0: () => this.fit(),
      n: () => this.visitSpot(1), p: () => this.visitSpot(-1), f: () => this.flip(true)};
    const action = ARROWS[event.key] ? () => this.step(ARROWS[event.key], event.shiftKey) : actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.readout.ariaLive = 'polite';
    action();
  }

  // Moves the pixel that is read, and the view where that would leave it. A stride moves both.
  step(direction, strides) {
    const size = [this.width, this.height], seen = this.paneSize.map(side => side / this.scale);
    const moves = direction.map((way, axis) => way * (strides ? Math.ceil(seen[axis] / 8) : 1));
    const pixel = (this.pixel ?? this.centre.map(Math.floor)).map((at, axis) => clamp(at + moves[axis], 0, size[axis] - 1));
    if (this.zoom) {
      this.centre = this.centre.map((centre, axis) => clamp(centre + (strides ? moves[axis] : 0),
          pixel[axis] + 1 - seen[axis] / 2, pixel[axis] + seen[axis] / 2));
    }
    this.point(pixel);
    this.draw();
  }

  visitSpot(way) {
    const count = this.spots.length;
    if (!count) return;
    this.spot = (Math.max(this.spot, way < 0 ? 0 : -1) + way + count) % count;
    const spot = this.spots[this.spot];
    this.spotLabel.textContent = `${this.spot + 1} of ${count}: ${plural(spot.pixels, 'pixel')}`;
    this.frame(spot);
  }

  flip(focuses) {
    if (!this.expected || !this.actual) return;
    this.show(this.panes[this.only === this.panes[1] ? 0 : 1]);
    if (focuses) this.only.canvas.focus({preventScroll: true});
  }

  legend() {
    const entry = (style, text) => element('span', {}, swatch(style), text);
    return element('div', {className: 'row legend quiet', hidden: !this.diff},
        entry({background: WRONG}, 'wrong pixel'), entry({background: '#ddd'}, 'the others, in grey'),
        this.frames.length > 0 && entry({border: `2px solid ${FRAME}`}, 'around a small difference'),
        this.shapes?.size > 0 && entry({border: `2px solid ${OUTLINE}`, background: '#000'},
            'where an instance at fault should be'));
  }

  // As [x, y, width, height], with a margin.
  get frames() {
    const margin = 4 * Math.ceil(Math.max(this.width, this.height) / 800);
    return (this.spots.length > MOST_FRAMES ? [] : this.spots)
        .map(({left, top, right, bottom}) => [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin])
        .filter(([, , width, height]) => width * height < this.width * this.height / 20);
  }

  controls() {
    const button = (label, onclick, className = '') => element('button', {onclick, className}, label);
    const views = this.panes.length < 2 ? [] : [null, ...this.panes];
    this.viewButtons = views.map(pane => [pane,
      button(pane ? pane.title : 'Side by side', () => this.show(pane))]);
    this.viewButtons[0]?.[1].setAttribute('aria-pressed', true);
    this.zoomLabel = element('span', {className: 'quiet zoom'});
    const marks = element('input', {type: 'checkbox', checked: true,
      onchange: () => { this.marks = marks.checked; this.draw(); }});
    this.spotLabel = element('span', {className: 'quiet spot'});
    return element('div', {className: 'row controls'}, ...this.viewButtons.map(([, node]) => node),
        this.expected && this.actual && button('Flip', () => this.flip(false), 'gap'),
        button('Fit', () => this.fit(), 'gap'), button('−', () => this.zoomBy(1 / 2)),
        button('+', () => this.zoomBy(2)), this.zoomLabel,
        this.diff && element('label', {className: 'gap'}, marks, ' Outlines'),
        this.spots.length > 0 && button('Next difference', () => this.visitSpot(1), 'gap'), this.spotLabel);
  }

  instanceButton(one) {
    const [x, y, width, height] = one.box ?? [];
    const [left, top] = [x - this.origin[0], y - this.origin[1]];
    const area = this.shapes?.get(this.owners.keyOf(one)) ??
        (width > 0 && {left, top, right: left + width, bottom: top + height});
    const onclick = () => { this.frame(area); this.readout.parentNode.scrollIntoView({block: 'nearest'}); };
    return element('button', {onclick, disabled: !area, title: area ? '' : 'It has no pixel in the picture'},
        `draw ${one.draw}, part ${one.part}, instance ${one.instance}: ${one.problem}`);
  }

  instanceButtons() {
    const buttons = (...range) => this.faulty.slice(...range).map(one => this.instanceButton(one));
    const more = element('button', {onclick: () => {
      const rest = buttons(FEW_INSTANCES);
      more.replaceWith(...rest);
      rest[0].focus();
    }}, `Show all ${this.faulty.length}`);
    return element('div', {className: 'row instances', hidden: !this.faulty.length},
        ...buttons(0, FEW_INSTANCES), this.faulty.length > FEW_INSTANCES && more);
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
    return [width, Math.round(Math.max(160, Math.min(width * this.height / this.width, innerHeight * 0.65)))];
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

  frame({left: x, top: y, right, bottom, first}) {
    const [width, height] = [right - x, bottom - y];
    const [paneWidth, paneHeight] = this.paneSize;
    const filling = Math.min(paneWidth / width, paneHeight / height);
    this.zoom = Math.max(this.fitScale, Math.min(MOST_ZOOM / 2, Math.floor(filling * 0.6)));
    this.centre = [x + width / 2, y + height / 2];
    this.point(first ?? this.centre);
    this.draw();
  }

  zoomBy(factor, fixed = this.pixel?.map(at => at + 0.5) ?? this.centre) {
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

  // The last pixel stays read until another is pointed at.
  point(place) {
    const [x, y] = place ? place.map(Math.floor) : [-1, -1];
    if (x >= 0 && y >= 0 && x < this.width && y < this.height) {
      this.pixel = [x, y];
      const isWrongHere = this.wrong && isWrong(this.wrong, x, y);
      this.readout.replaceChildren(element('span', {}, `${x + this.origin[0]},${y + this.origin[1]}`),
          this.colourAt('expected', x, y), this.colourAt('actual', x, y),
          isWrongHere ? element('span', {className: 'badge bad'}, 'wrong') : '',
          this.owners ? element('div', {className: 'owner'}, this.ownerAt(x, y, isWrongHere)) : '');
    } else if (!this.pixel) {
      this.readout.replaceChildren(element('span', {className: 'quiet'}, 'Point at a pixel, or tap it, to read it.'));
    }
  }

  // An image does not say who drew it, so only the reference's side can be named.
  ownerAt(x, y, isWrongHere) {
    const key = this.owners.keyAt(x, y);
    const fault = key && this.faulty.find(one => this.owners.keyOf(one) === key);
    const remark = fault ? `: ${fault.problem}` :
        isWrongHere && this.expectsReference ? '. Actual may show something else here' : '';
    return `${this.expectsReference ? 'Expected shows' : 'The reference draws'} ${this.owners.describe(key)}${remark}`;
  }

  colourAt(role, x, y) {
    const image = this[role];
    if (!image || x >= image.width || y >= image.height) return '';
    const [red, green, blue, alpha] = image.data.subarray((y * image.width + x) * 4);
    // A canvas multiplies colours by alpha, and so loses some or all of them.
    const colour = alpha === 0 ? '? ? ?' : `${alpha < 255 ? '≈' : ''}${red} ${green} ${blue}`;
    return element('span', {}, swatch({background: `rgb(${red} ${green} ${blue})`}), `${role} ${colour} ${alpha}`);
  }

  draw() {
    const [width, height] = this.paneSize, scale = this.scale, density = devicePixelRatio;
    if (!width) return;
    this.zoomLabel.textContent = `${Math.round(scale * 100)}%`;
    for (const {canvas, image, figure} of this.panes) {
      if (figure.hidden) continue;
      // A picture that fits has nowhere to pan, so a finger scrolls the page.
      Object.assign(canvas.style, {height: `${height}px`, touchAction: this.zoom ? 'none' : 'pan-y pinch-zoom'});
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
      context.fillStyle = WRONG;
      for (const [x, y] of this.diff.dots) context.fillRect(x + (1 - size) / 2, y + (1 - size) / 2, size, size);
    }
    if (this.marks) {
      const outlines = new Path2D();
      // Until pixels are large, outlines would hide the diff, and many would hide what was drawn.
      const hides = image === this.diff || (image === this.actual && this.faulty.length > FEW_INSTANCES);
      if (!hides || scale >= 4) for (const shape of this.shapes?.values() ?? []) outlines.addPath(shape.path);
      stroke(outlines, '#000a', scale >= 4 ? 4 : 2);
      stroke(outlines, OUTLINE, scale >= 4 ? 2 : 1);
      stroke(boxes(this.frames), FRAME, 2);
    }
    if (this.pixel) {
      const size = Math.max(1, 7 / scale), cursor = boxes([[...this.pixel.map(at => at + (1 - size) / 2), size, size]]);
      stroke(cursor, '#000', 3);
      stroke(cursor, '#fff', 1);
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
