#!/usr/bin/python3
"""Holds the reference's pictures to the probes of piglit's shader tests.

Each test is run under `drawcheck run --save`, with its probes taken out so that its draws make one
frame. Where a draw or a clear covers what an earlier probe looked at, the test is run up to there
as well. A test counts if the driver's own picture meets all its probes' red, green and blue.
"""
import argparse
import collections
import json
import multiprocessing
import os
import pathlib
import random
import re
import subprocess
import sys
import tempfile

from PIL import Image

SIDE = 250
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
OTHER_STAGES = re.compile(r"^\[(geometry|tessellation|compute|\w+ program|.*spirv)", re.M)
PROBE = re.compile(r"(relative )?probe (all |rect )?(rgba?)\b")


def numbers(line):
    return [float(word) for word in NUMBER.findall(line.split("#")[0])]


def read_probe(line, size, tolerance):
    """Its box in GL's window coordinates, and the range of each channel."""
    relative, extent, channels = PROBE.match(line).groups()
    values = numbers(line)
    if extent == "all ":
        box = [0, 0, *size]
    else:
        count = 4 if extent else 2
        box, values = values[:count], values[count:]
        if relative:
            box = [value * size[i % 2] for i, value in enumerate(box)]
        box = [int(value) for value in box + [1, 1]][:4]
        box[:2] = (min(box[i], size[i] - 1) for i in range(2))
    return box, [(v - t, v + t) for v, t in zip(values[: len(channels)], tolerance)]


def covered_box(line, size, in_pixels):
    """Where a command is expected to draw, or None if it does not."""
    if not re.match(r"clear\s*$|draw |blit ", line):
        return None
    box = numbers(line)[:4]
    if not line.startswith("draw rect") or len(box) < 4:
        return [0, 0, *size]
    if in_pixels or "ortho" in line:
        return box
    return [(value + (i < 2)) / 2 * size[i % 2] for i, value in enumerate(box)]


def overlap(a, b):
    return all(a[i] < b[i] + b[i + 2] - 0.5 and b[i] < a[i] + a[i + 2] - 0.5 for i in range(2))


def rounds(commands, size):
    """Yields the commands up to each place where probes must be judged, and those probes."""
    kept, probes, tolerance, in_pixels = [], [], [0.01] * 4, False
    for line in map(str.strip, commands.splitlines()):
        if PROBE.match(line):
            probes.append(read_probe(line, size, tolerance))
            continue
        if line.startswith("tolerance"):
            tolerance = numbers(line)
        elif line.startswith("ortho"):
            in_pixels = not numbers(line)
        box = covered_box(line, size, in_pixels)
        if box and any(overlap(box, probe[0]) for probe in probes):
            yield kept[:], probes
            probes = []
        if not line.startswith("probe"):
            kept.append(line)
    if probes:
        yield kept, probes


def first_miss(path, channels, probes):
    picture = Image.open(path).convert(channels)
    for (x, y, width, height), ranges in probes:
        top = picture.height - y - height
        found = picture.crop((x, top, x + width, top + height)).getextrema()
        if any(low / 255 < least or high / 255 > most for (low, high), (least, most) in zip(found, ranges)):
            return f"at {x}, {y}: {found}, not {[round((a + b) * 127.5) for a, b in ranges]}"
    return None


def output_of(*command):
    return subprocess.run(["timeout", "-k", "5", "120", *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", check=False).stdout


def judge_round(options, runner, text, probes, work):
    (work / "test").write_text(text, errors="surrogateescape")
    program = [options.piglit / "bin" / runner, work / "test", "-auto", "-fbo"]
    output = output_of(options.drawcheck, "run", "--out", work / "out", "--save", work / "frame", "--", *program)
    if '"result": "skip"' in output or re.search("Failed to (compile|link)", output):
        return "driver", "it does not run the test"
    if not (work / "frame/frame.png").exists() or not (work / "frame/screenshot.png").exists():
        return "fail", output.strip().splitlines()[-1]
    if miss := first_miss(work / "frame/screenshot.png", "RGB", probes):
        return "driver", miss

    # A saved picture is opaque, as a window is. The probes look at alpha too.
    scene = work / "frame/frame.json"
    saved = scene.read_text(errors="surrogateescape")
    if omissions := json.loads(saved).get("omissions"):
        return "fail", json.dumps(omissions[0])
    scene.write_text(saved.replace('"opaque": true', '"opaque": false'), errors="surrogateescape")
    subprocess.run([options.drawcheck, "render", scene, "-o", work / "alpha.png"], capture_output=True, check=True)
    miss = first_miss(work / "alpha.png", "RGBA", probes)
    return ("fail", miss) if miss else ("pass", "")


def judge(job):
    options, path = job
    text = path.read_text(errors="surrogateescape")
    head, _, commands = text.partition("\n[test]")
    es = re.search(r"^GL(?:SL)? ES *>= *(\d)", head, re.M)
    runner = "shader_runner" + ("" if not es else "_gles3" if es[1] == "3" else "_gles2")
    size = re.search(r"^SIZE (\d+) (\d+)", head, re.M)
    result = "fail", "no probe was found"
    for kept, probes in rounds(commands, [*map(int, size.groups())] if size else [SIDE, SIDE]):
        with tempfile.TemporaryDirectory() as work:
            test = "\n".join([head, "[test]", *kept, "probe rgb 0 0 0 0 0\n"])
            result = judge_round(options, runner, test, probes, pathlib.Path(work))
        if result[0] != "pass":
            break
    if result[0] == "fail" and '"result": "pass"' not in output_of(options.piglit / "bin" / runner, path, "-auto", "-fbo"):
        result = "driver", "it fails the test by itself"
    return path, *result


def is_wanted(path):
    """It has both stages and no other, and looks at a picture."""
    text = path.read_text(errors="replace")
    return ("\n[vertex shader" in "\n" + text and "\n[fragment shader" in "\n" + text
            and not OTHER_STAGES.search(text) and not re.search(r"^link error", text, re.M)
            and re.search(r"^\s*" + PROBE.pattern, text, re.M) and re.search(r"^\s*draw ", text, re.M))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("piglit", type=pathlib.Path, help="the folder with bin, tests and generated_tests")
    parser.add_argument("--drawcheck", default="build/drawcheck")
    parser.add_argument("--filter", default=r"/glsl-(1\.|3\.30|es-)", help="a regular expression for paths")
    parser.add_argument("--sample", type=int, help="how many tests to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--least", type=float, default=98, help="the percentage that must pass")
    options = parser.parse_args()
    os.environ.update(PIGLIT_PLATFORM="surfaceless_egl", LD_LIBRARY_PATH=str(options.piglit / "lib"))

    paths = sorted(path for path in options.piglit.rglob("*.shader_test") if re.search(options.filter, str(path)))
    random.Random(options.seed).shuffle(paths)
    paths = [path for path in paths if is_wanted(path)][: options.sample]
    counts = collections.Counter()
    with multiprocessing.Pool(options.jobs) as pool:
        for path, result, reason in pool.imap(judge, [(options, path) for path in paths]):
            counts[result] += 1
            print(result, path.relative_to(options.piglit), reason, flush=True)
    judged = counts["pass"] + counts["fail"]
    print(f"The reference passes {counts['pass']} of the {judged} that the driver passes;",
          f"the driver fails or skips {counts['driver']} more.")
    return 0 if 2 * judged > len(paths) and 100 * counts["pass"] >= options.least * judged else 1


if __name__ == "__main__":
    sys.exit(main())
