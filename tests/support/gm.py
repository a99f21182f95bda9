"""A GM at the console, with no browser."""

from urllib.parse import urlsplit

from lxml import html

from sheets_sync.journal import server_settings
from tests.support.served import text


class GM:
    def __init__(self, pages):
        self.pages, self.client = pages, pages.client
        self.page = self.open(
            urlsplit(server_settings.remembered().console)._replace(scheme="", netloc="").geturl()
        )
        self.today = self.page.request.path

    def open(self, address):
        self.page = self.client.get(address, follow_redirects=True)
        while "Refresh" in self.page.headers:
            self.page = self.client.get(self.page.request.path, follow_redirects=True)
        return self.page

    def follow(self, label):
        (link,) = html.fromstring(self.page.text).xpath("//main//a[. = $label]/@href", label=label)
        return self.open(link)

    def form(self, label):
        (button,) = html.fromstring(self.page.text).xpath("//button[. = $label]", label=label)
        form = next(button.iterancestors("form"))
        own = {button.get("name"): button.get("value")} if button.get("name") else {}
        return form.action, dict(form.form_values()) | own

    def press(self, label, **more):
        action, fields = self.form(label)
        self.page = self.client.post(action, data=fields | more)
        return self.open(self.page.location) if self.page.status_code == 303 else self.page

    @property
    def text(self):
        return text(self.page)


def open_book(gm, path):
    gm.open(f"/gm/open?folder={path.parent}")
    return gm.press(path.name)
