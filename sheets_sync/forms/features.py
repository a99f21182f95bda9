"""A feature is a column or a setting that came after the first edition.

In an older campaign its name may head a member's own notes, so it counts only once accepted.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.editions import Edition
from rules.slots import Fact, Settled, Slot
from rules.transcript import Edit
from sheets_sync.forms.common import SETUP
from sheets_sync.forms.form import Column, Form, Setting, SettingEntry, Step
from sheets_sync.forms.rows import BookRows, TabRows
from sheets_sync.forms.setup_reader import rows_of
from sheets_sync.locale import Wording, _

FEATURE = "feature"
FEATURE_STEP = Step(FEATURE, SettingEntry._make, ("value",), "", _("feature"))


class Feature(NamedTuple):
    form: Form
    part: Column | Setting[Fact]

    @property
    def slot(self) -> Slot:
        """The slot in which the GM's acceptance is settled."""
        return Slot(0, FEATURE, subject=f"{self.form.tab.english} {self.part.key}")

    @property
    def acceptance(self) -> Edit:
        return Edit(self.slot, self.slot, (), Settled((SettingEntry(True),)))

    @property
    def title(self) -> Wording:
        return _("Use of {name} on {tab}", name=self.part.word, tab=self.form.tab)


def features_of(settings: Iterable[Setting[Fact]], forms: Iterable[Form]) -> list[Feature]:
    features = [Feature(SETUP, setting) for setting in settings]
    features += [Feature(form, column) for form in forms for column in form.columns]
    return [feature for feature in features if feature.part.since > Edition.FIRST]


def without_features(book: BookRows, features: Sequence[Feature]) -> BookRows:
    """Return the book as if these features had never been typed."""
    tabs = dict(book.tabs)
    for form in tabs.keys() & {feature.form for feature in features}:
        parts = [feature.part for feature in features if feature.form is form]
        tabs[form] = [_without(tab, parts) for tab in tabs[form]]
    return book._replace(tabs=tabs)


def _without(tab: TabRows, parts: Sequence[Column | Setting[Fact]]) -> TabRows:
    columns = {part.key for part in parts if isinstance(part, Column)}
    named = [row for part in parts if isinstance(part, Setting) for row in rows_of(part, tab.rows)]
    rows = (row.without(columns) for row in tab.rows if row not in named)
    headings = {key: place for key, place in tab.headings.items() if key not in columns}
    return tab._replace(rows=[row for row in rows if row.cells], headings=headings)
