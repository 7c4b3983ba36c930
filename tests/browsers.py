"""Chromium and Firefox behind one small interface, for tests of the review page."""

import json
import shutil
import time

import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

LAPTOP, TABLET = (1366, 657), (768, 1024)
PATIENCE_SECONDS = 30


def start_chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for argument in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def start_firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    # The driver would let local files share their storage, which no curator's Firefox does.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


STARTS = {"chromium": start_chromium, "firefox": start_firefox}


def program(name):
    return shutil.which(name) or pytest.skip(f"needs `{name}` on the PATH")


def eventually(read, expected=True):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert found == expected


class Browser:
    def __init__(self, name, folder):
        self.downloads, self.blank = folder / "downloads", folder / "blank.html"
        self.downloads.mkdir()
        self.blank.write_text("<!doctype html>")
        self.driver, self.size = STARTS[name](self.downloads), None

    def forget(self):
        """Become a new browser. Firefox does so for each new folder by itself."""
        for handle in self.driver.window_handles[1:]:
            self.driver.switch_to.window(handle)
            self.driver.close()
        self.driver.switch_to.window(self.driver.window_handles[0])
        self.driver.get(self.blank.as_uri())
        self.js("void (localStorage.clear(), indexedDB.deleteDatabase('zice'))")

    def resize(self, size):
        if size == self.size:
            return
        self.size = size
        extra = self.js("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(size[0] + extra[0], size[1] + extra[1])
        eventually(lambda: tuple(self.js("[innerWidth, innerHeight]")), size)

    def open(self, folder, name=None, patient=False):
        """Unless `patient`, a figure can be decided as soon as its picture is there."""
        self.driver.get((folder / "index.html").as_uri())
        eventually(lambda: self.js("Boolean(document.body.dataset.view)"))
        if not patient:
            self.js("picture.GLANCE = 0")
        if name:
            self.click("#who")
            self.find("#curator").clear()
            self.find("#curator").send_keys(name, Keys.ENTER)

    def js(self, expression, *arguments):
        """Firefox's driver sees the page's own constants only through `eval`."""
        call = f"(function () {{ return {expression} }})(...{json.dumps(arguments)})"
        return self.driver.execute_script("return window.eval(arguments[0])", call)

    def find(self, selector, text=""):
        """The first visible element that holds the text."""
        script = """[...document.querySelectorAll(arguments[0])].find(
            (each) => each.checkVisibility() && each.textContent.includes(arguments[1]))"""
        return self.js(script, selector, text) or self.driver.find_element(By.ID, f"no {selector}")

    def texts(self, selector):
        script = """[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())
            .map((each) => (each.innerText ?? "").replace(/\\s+/g, " ").trim())"""
        return self.js(script, selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def click(self, selector, text=""):
        self.look()
        self.find(selector, text).click()

    def look(self):
        eventually(lambda: self.js("!figureView.card || picture.isSeen"))

    def press(self, *texts, holding=None):
        """Type each text once the picture can be seen."""
        for text in texts:
            self.look()
            chain = self.actions().key_down(holding) if holding else self.actions()
            chain.send_keys(text.replace("\n", Keys.ENTER))
            (chain.key_up(holding) if holding else chain).perform()

    def drag(self, *strokes, kind="mouse"):
        """One pointer for each stroke, from one point of the window to another."""
        builder = ActionBuilder(self.driver, mouse=PointerInput(kind, f"{kind}0"))
        others = [builder.add_pointer_input(kind, f"{kind}{n}") for n in range(1, len(strokes))]
        for pointer, stroke in zip([builder.pointer_action.source, *others], strokes, strict=True):
            start, end = ({"x": round(x), "y": round(y)} for x, y in stroke)
            pointer.create_pointer_move(0, **start)
            pointer.create_pointer_down(button=0)
            pointer.create_pointer_move(0, **end)
            pointer.create_pointer_up(0)
        builder.perform()

    def export(self, path):
        """Returns the table as text."""
        self.click("#export")
        saved = self.downloads / "decisions.csv"
        eventually(lambda: list(self.downloads.iterdir()) == [saved] and saved.stat().st_size > 0)
        return pd.read_csv(saved.replace(path), dtype=str, keep_default_na=False)

    def load(self, *files):
        """Returns what the page says of them."""
        self.js("notify('loaded', '')")
        self.driver.find_element(By.ID, "files").send_keys("\n".join(map(str, files)))
        eventually(lambda: bool(self.text("#notice-loaded")))
        return self.text("#notice-loaded span")

    def reload(self, folder):
        eventually(lambda: self.js("log.unsaved.size"), 0)
        self.open(folder)
