"""The HTML report in headless Chromium, with real clicks and hovering.

Usage: report.py DRAWCHECK [FOLDER_FOR_SCREENSHOTS]
"""
import json
import pathlib
import subprocess
import sys
import tempfile
import unittest

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

DRAWCHECK = pathlib.Path(sys.argv[1]).resolve()
SCREENSHOTS = pathlib.Path(sys.argv[2]) if sys.argv[2:] else None
MARKUP = "<img src=x onerror=document.title='hit'>"
WIDTH, HEIGHT = 96, 32


def squares(count):
    """Red squares of 16 pixels on black, whose centres are at x = 16, 48 and 80."""
    return {
        "version": 1, "size": [WIDTH, HEIGHT], "background": [0, 0, 0, 1],
        "camera": {"vp": [2 / WIDTH, 0, 0, 0, 0, 2 / HEIGHT, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1]},
        "meshes": {MARKUP: {"positions": [-8, -8, 0, 8, -8, 0, 8, 8, 0, -8, 8, 0],
                            "indices": [0, 1, 2, 2, 3, 0]}},
        "draws": [{"mesh": MARKUP, "instances": {
            "transforms": [n for i in range(count)
                           for n in [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 16 + 32 * i, 0, 0, 1]],
            "colors": [1, 0, 0, 1] * count}}]}


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1400,1000":
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
        for name, count in ("three", 3), ("two", 2):
            (self.folder / f"{name}.json").write_text(json.dumps(squares(count)))
            self.drawcheck(0, "render", f"{name}.json", "-o", f"{name}.png")

    def tearDown(self):
        if SCREENSHOTS:
            self.browser.save_screenshot(str(SCREENSHOTS / f"{self._testMethodName}.png"))
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])
        self.assertEqual(self.all("img"), [])

    def drawcheck(self, status, *arguments):
        run = subprocess.run([DRAWCHECK, *arguments], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)

    def open(self, status, *arguments):
        self.drawcheck(status, *arguments, "--out", "out")
        self.browser.get((self.folder / "out/report.html").as_uri())

    def all(self, selector):
        return [node for node in self.browser.find_elements(By.CSS_SELECTOR, selector) if node.is_displayed()]

    def one(self, selector):
        return WebDriverWait(self.browser, 30).until(lambda _: self.all(selector))[0]

    def press(self, label):
        next(button for button in self.all("button") if label in button.text).click()

    def hover(self, canvas, x, y):
        """Points at a pixel of a picture that fits its pane."""
        scale = min(canvas.rect["width"] / WIDTH, canvas.rect["height"] / HEIGHT)
        ActionChains(self.browser).move_to_element_with_offset(
            canvas, (x + 0.5 - WIDTH / 2) * scale, (y + 0.5 - HEIGHT / 2) * scale).perform()
        return self.one(".readout").text

    def count(self, canvas, colour):
        return self.browser.execute_script("""
            const [canvas, colour] = arguments;
            const copy = canvasOf(canvas.width, canvas.height);
            copy.drawImage(canvas, 0, 0);
            return new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer)
                .filter(pixel => pixel === colour).length;""",
            canvas, int.from_bytes(bytes(colour + [255]), "little"))

    def test_verify_names_and_outlines_the_instance(self):
        self.open(1, "verify", "three.json", "two.png")
        actual = self.one(".actual canvas")
        self.assertIn("instance-count", [code.text for code in self.all(".finding code")])
        self.assertIn(f'draw 0 "{MARKUP}", part 0, instance 1', self.hover(actual, 48, 16))
        self.assertIn("background", self.hover(actual, 32, 16))
        readout = self.hover(actual, 80, 10)
        for part in "80,10", "expected 255 0 0 255", "actual 0 0 0 255", "wrong", "instance 2: m":
            self.assertIn(part, readout)
        outline = [0, 240, 255]
        self.assertGreater(self.count(actual, outline), 0)
        self.one(".controls input").click()
        self.assertEqual(self.count(actual, outline), 0)
        self.one(".controls input").click()
        self.press("instance 2")
        ActionChains(self.browser).move_to_element(actual).perform()
        self.assertIn("instance 2", self.one(".owner").text)

    def test_compare_flips_zooms_and_pans(self):
        self.open(1, "compare", "three.png", "two.png")
        self.assertGreater(self.count(self.one(".diff canvas"), [224, 0, 32]), 0)
        self.assertEqual(len(self.all("canvas")), 3)
        for shown in "actual", "expected", "actual":
            self.press("Flip")
            self.assertEqual([figure.get_attribute("class") for figure in self.all("figure")], [shown])
        canvas, fitted = self.one("canvas"), int(self.one(".zoom").text[:-1])
        self.hover(canvas, 20, 12)
        ActionChains(self.browser).click().move_by_offset(1, 0).perform()
        zoom = int(self.one(".zoom").text[:-1])
        self.assertGreater(zoom, 3 * fitted)
        self.assertIn("20,12", self.one(".readout").text)
        ActionChains(self.browser).click_and_hold().move_by_offset(3 * zoom // 100, 0).release() \
            .move_by_offset(-3 * zoom // 100, 0).perform()
        self.assertIn("17,12", self.one(".readout").text)
        self.press("Fit")
        self.assertEqual(self.one(".zoom").text, f"{fitted}%")

    def test_check_puts_failures_first_and_filters(self):
        (self.folder / "two.json").rename(self.folder / f"z{MARKUP}.json")
        (self.folder / f"z{MARKUP}.png").hardlink_to(self.folder / "three.png")
        self.open(1, "check", ".", "--technique", "attribute")
        self.assertEqual(self.browser.title, "Fail: drawcheck check")
        self.assertIn(f"z{MARKUP}.reference", self.one("details").text)
        self.one(".diff canvas")
        self.one("#search").send_keys("three.attr")
        self.assertEqual(self.all(".failure"), [])
        self.assertEqual([name.text for name in self.all(".name")], ["three.attribute"])

    def test_merge_sets_drivers_side_by_side(self):
        self.drawcheck(0, "check", "two.json", "--driver", "ref", "--out", "before")
        (self.folder / "three.png").replace(self.folder / "two.png")
        self.drawcheck(1, "check", "two.json", "--driver", "ref", "--out", "after")
        self.open(1, "merge", "before", "after")
        self.assertEqual([cell.text for cell in self.all("#drivers td")], ["two.reference", "Pass", "Fail"])


unittest.main(argv=sys.argv[:1])
