"""A TA without a browser."""

from bs4 import BeautifulSoup


class Visitor:
    """Fills in the forms that the pages really have."""

    def __init__(self, client):
        self.client = client

    def open(self, address):
        reply = self.client.get("/" + address.lstrip("/"), follow_redirects=True)
        assert reply.status_code == 200, reply.text
        return BeautifulSoup(reply.text, "html.parser")

    def crawl(self):
        """Each page that links lead to, by its address. Similarity is left out, being slow."""
        seen, waiting = {"/", "/similar"}, ["/"]
        while waiting:
            page = self.open(address := waiting.pop())
            yield address, page
            links = {link["href"] for link in page.select("a[href^='/']:not([download])")}
            waiting += sorted(links - seen)
            seen |= links

    def form(self, address, name):
        return self.open(address).find("form", id=name)

    def send(self, form, button=None, **typed):
        fields = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
        action = form.find("button", string=button)["formaction"] if button else form["action"]
        return self.client.post(action, data={"author": "TA 1", **fields, **typed})

    def save(self, address, name, button=None, **typed):
        reply = self.send(self.form(address, name), button, **typed)
        assert reply.status_code == 200, reply.text
        return reply.json["current"]
