"""The report's address, Back and printing in Firefox, from a file:// address."""

import base64
import shutil
from io import BytesIO

import pytest
from pypdf import PdfReader
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.ui import Select, WebDriverWait

pytestmark = pytest.mark.service

CONTROLS = ("model", "run", "layer", "domain")
# Firefox would otherwise look for updates and settings. This way it resolves no name and makes no connection.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.captive-portal-service.enabled": False}


@pytest.fixture(scope="module")
def firefox():
    binary, driver = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (binary and driver):
        pytest.skip("Firefox or geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    for name, value in OFFLINE.items():
        options.set_preference(name, value)
    # Naming the driver keeps Selenium from fetching one, and from reporting its use.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1200, 1000)
        yield browser


def wait_for(browser, condition):
    WebDriverWait(browser, 120).until(lambda _: browser.execute_script(f"return {condition}"))


def picked(browser):
    wait_for(browser, "document.getElementById('explorer')?.ariaBusy === 'false'")
    return {control: browser.find_element(By.ID, control).get_property("value") for control in CONTROLS}


def visit(browser, address):
    browser.get("about:blank")
    browser.get(address)
    return picked(browser)


def test_reload_back_and_a_shared_link_restore_the_view(firefox, demo_report):
    first = visit(firefox, demo_report.as_uri())
    view = {"model": "sim-c", "run": "2026-03-16", "layer": "source_aio", "domain": "DF"}
    for control, value in view.items():
        Select(firefox.find_element(By.ID, control)).select_by_value(value)
    address = firefox.current_url

    firefox.refresh()
    assert picked(firefox) == view
    for _ in view:
        firefox.back()
    assert picked(firefox) == first
    firefox.forward()
    assert picked(firefox)["model"] == "sim-c"
    assert visit(firefox, address) == view
    assert (
        "sim-c (run 2026-03-16), in Defense" in firefox.find_element(By.CSS_SELECTOR, "#hierarchy-bars .subject").text
    )


def test_a_findings_link_opens_its_chart_and_back_returns_to_the_finding(firefox, demo_report):
    visit(firefox, demo_report.as_uri())
    link = firefox.find_element(By.CSS_SELECTOR, ".card a[href^='#drift-moves']")
    left_at = firefox.execute_script("arguments[0].scrollIntoView({block: 'center'}); return scrollY", link)
    link.click()
    assert picked(firefox)["model"] == "sim-c"
    assert 0 < firefox.execute_script("return document.getElementById('drift-moves').getBoundingClientRect().top") < 200
    firefox.back()
    wait_for(firefox, f"Math.abs(scrollY - {left_at}) < 2")
    assert "drift-moves" not in firefox.current_url


def test_folded_chapters_print(firefox, demo_report):
    visit(firefox, demo_report.as_uri())
    pages = PdfReader(BytesIO(base64.b64decode(firefox.print_page(PrintOptions())))).pages
    first, *rest = ("".join(page.extract_text().split()) for page in pages)
    assert "Maynotlaunch" in first
    for words in ("Every model against", "Read along a row", "Conformity in Legal", "No run is held back"):
        assert words.replace(" ", "") in "".join(rest), words
