"""Render the league's page as one file that needs nothing else."""

from sheets_sync.campaign.views.view import View
from sheets_sync.layout.backdrop import data_url
from sheets_sync.locale import Wording
from sheets_sync.report.templating import render


def web_page(view: View, map_picture: bytes | None, caveat: Wording | None) -> str:
    return render("league.html", view=view, backdrop=data_url(map_picture), caveat=caveat)
