"""Reads a report as its reader would: in a browser, or as the data inside the file."""

import json
import re
from decimal import ROUND_HALF_UP, Decimal


class Reader:
    def __init__(self, browser, path, view, width=1200, has_touch=False):
        self.address = path.as_uri()
        self.faults, self.requests = [], []
        self.page = browser.new_page(viewport={"width": width, "height": 900}, has_touch=has_touch)
        self.page.set_default_timeout(120_000)
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(self.address + view)
        if self.page.locator("#explorer").count():
            self.wait()

    def wait(self):
        assert self.faults == []
        self.page.wait_for_selector("#explorer[aria-busy=false]")

    def pick(self, **choices):
        for control, value in choices.items():
            self.page.select_option(f"#{control}", value=value)
        self.wait()

    def text(self, selector):
        return " ".join(" ".join(self.page.locator(selector).all_text_contents()).split())

    def marks(self, figure):
        """Return the numbers that a figure's bars or grid show."""
        return self.page.locator(f"#{figure} .drawing :is(.value, td[data-tip])").all_text_contents()

    def labels(self, figure):
        return self.page.locator(f"#{figure} .drawing :is(.label, tbody th)").all_text_contents()

    def card(self, name):
        return self.page.locator(".card").filter(
            has=self.page.get_by_text(name, exact=True).and_(self.page.locator("summary h3"))
        )

    def picked(self):
        return {control: self.page.input_value(f"#{control}") for control in ("model", "run", "layer", "domain")}

    def top(self, selector):
        """Return how far below the top of the window an element starts."""
        return self.page.locator(selector).evaluate("element => element.getBoundingClientRect().top")

    def unfold(self, selector="details.chapter"):
        self.page.evaluate(
            "selector => document.querySelectorAll(selector).forEach(fold => fold.open = true)", selector
        )

    def numbers(self, figure):
        rows = self.page.locator(f"#{figure} .numbers tbody tr")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")


def percent(share, decimals=1):
    return f"{(Decimal(f'{share:.6f}') * 100).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)}%"


def embedded_tables(path):
    """Return each table inside the file as {column: values}."""
    [payload] = re.findall(r'<script type="application/json" id="payload">(.*?)</script>', path.read_text("utf-8"))
    return {
        name: {
            column: [packed["distinct"][at] for at in packed["values"]] if "distinct" in packed else packed["values"]
            for column, packed in table.items()
        }
        for name, table in json.loads(payload)["tables"].items()
    }


def broken_words(shorter_than):
    """Return a script that lists the words and figures which are laid out over two lines. Hyphens may break."""
    return f"""() => {{
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      const range = document.createRange();
      const broken = [];
      while (walker.nextNode()) {{
        const node = walker.currentNode;
        if (node.parentElement.closest("script, svg") || !node.parentElement.checkVisibility()) continue;
        for (const word of node.data.matchAll(/[^\\s-]+/gu)) {{
          if (word[0].length >= {shorter_than}) continue;
          range.setStart(node, word.index);
          range.setEnd(node, word.index + word[0].length);
          const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top));
          if (lines.size > 1) broken.push(`${{node.parentElement.closest("[id]").id}}: ${{word[0]}}`);
        }}
      }}
      return [...new Set(broken)].slice(0, 20);
    }}"""
