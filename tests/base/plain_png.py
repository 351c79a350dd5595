"""Decodes PNGs with PyPNG, which shares no code with drawcheck's reader, and writes each again as
plain RGBA, of 8 or 16 bits. Values are as stored, with no gamma.

Usage: plain_png.py OUT_FOLDER PNG...
"""
import os
import sys

import png


def rgba(samples, info):
    if "palette" in info and info["planes"] == 1:
        return (tuple(info["palette"][samples[0]]) + (255,))[:4]
    depth = info["bitdepth"]
    top = 2 ** max(depth, 8) - 1
    values = [value * top // (2**depth - 1) for value in samples]
    if not info["alpha"]:
        values.append(0 if samples == info.get("transparent") else top)
    return values[:1] * 3 + values[1:] if info["greyscale"] else values


for path in sys.argv[2:]:
    width, height, rows, info = png.Reader(filename=path).read()
    pixels = (zip(*[iter(row)] * info["planes"]) for row in rows)
    plain = [[value for pixel in row for value in rgba(pixel, info)] for row in pixels]
    with open(os.path.join(sys.argv[1], os.path.basename(path)), "wb") as file:
        depth = max(info["bitdepth"], 8)
        png.Writer(width, height, greyscale=False, alpha=True, bitdepth=depth).write(file, plain)
