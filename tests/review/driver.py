"""A TA at a real browser, whose connection can be held up."""

from contextlib import contextmanager


class Driver:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.posts, self.faults = [], []
        page.on("request", lambda sent: sent.method == "POST" and self.posts.append(sent.url))
        page.on("pageerror", self.faults.append)
        page.on(
            "console", lambda said: "Failed to load" in said.text or self.faults.append(said.text)
        )
        page.add_init_script("localStorage.author ??= 'TA 1'")

    def open(self, path):
        self.page.goto(self.address + path)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        """Without a pause, however busy the machine is: the page's timers stand still meanwhile."""
        self.page.evaluate("window.timer = setTimeout, setTimeout = () => 0, 0")
        self.page.keyboard.type(text)
        self.page.evaluate("setTimeout = timer, 0")

    def settle(self):
        self.page.wait_for_selector("body:not([aria-busy=true])")

    @contextmanager
    def slow(self):
        """No reply comes until the block is over."""
        held = []
        self.page.route("**/*", lambda route: route.continue_() if is_over else held.append(route))
        is_over = False
        yield
        is_over = True
        for route in held:
            route.continue_()
        self.settle()
        self.page.unroute_all(behavior="wait")

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def ticks(self):
        return self.page.eval_on_selector_all(
            "#mark :checked", "all => all.map(each => each.value)"
        )

    @property
    def focus(self):
        return self.page.evaluate("document.activeElement.closest('[id]')?.id")
