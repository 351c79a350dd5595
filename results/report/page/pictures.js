'use strict';
// What pictures.c packs: images, the mask of wrong pixels, and who drew each pixel.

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

// The areas of wrong pixels, those with the most first. Squares of a grid that touch are one area.
function findSpots(wrong, {width, height}) {
  const side = 4 * Math.ceil(Math.max(width, height) / 800), columns = Math.ceil(width / side) + 1;
  const squares = new Map();
  const join = (spot, other) => Object.assign(spot, {
    pixels: spot.pixels + other.pixels, left: Math.min(spot.left, other.left), top: Math.min(spot.top, other.top),
    right: Math.max(spot.right, other.right), bottom: Math.max(spot.bottom, other.bottom)});
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!isWrong(wrong, x, y)) continue;
      const place = (y / side | 0) * columns + (x / side | 0), square = squares.get(place);
      if (square) {
        square.pixels++;
        square.left = Math.min(square.left, x);
        square.right = Math.max(square.right, x + 1);
        square.bottom = y + 1;
      } else {
        squares.set(place, {pixels: 1, first: [x, y], left: x, top: y, right: x + 1, bottom: y + 1});
      }
    }
  }
  const steps = [1, columns - 1, columns, columns + 1].flatMap(step => [step, -step]), spots = [];
  for (const [start, spot] of squares) {
    squares.delete(start);
    for (const open = [start]; open.length;) {
      const place = open.pop();
      for (const step of steps) {
        if (!squares.has(place + step)) continue;
        join(spot, squares.get(place + step));
        squares.delete(place + step);
        open.push(place + step);
      }
    }
    spots.push(spot);
  }
  return spots.sort((a, b) => b.pixels - a.pixels);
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
    if (!key) return 'the background';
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
        if (!shapes.has(key)) shapes.set(key, {path: new Path2D(), first: [x, y], left: x, top: y, right: x});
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
