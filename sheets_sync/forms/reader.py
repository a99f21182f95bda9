"""Turning the rows of a form into typed answers. Every row counts, or gets a message."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from typing import cast

from rules.editions import Edition
from rules.hexes import Hex
from rules.slots import EVERY, Entry, Fact, Slot
from rules.submissions import UnplacedRow
from sheets_sync.base.problems import Place, Problem
from sheets_sync.forms.context import Context
from sheets_sync.forms.form import KEYS, Cells, Form, Step, Values
from sheets_sync.forms.kinds import PlayerName, Unreadable
from sheets_sync.forms.parsed_input import ROWS_DISAGREE, ParsedInput
from sheets_sync.forms.rows import Source, TabRows
from sheets_sync.locale import Phrase, Wording, _


class FormReader:
    """A reader of one form in one book. `owner` is the player whose order book it is, or 0."""

    def __init__(
        self,
        form: Form,
        context: Context,
        faults: Mapping[str, Phrase],
        parsed: ParsedInput,
        owner: int = 0,
    ) -> None:
        self.form, self.context, self.faults = form, context, faults
        self.parsed, self.owner = parsed, owner
        # What is wrong with a secret order is as secret as the order.
        self._audience = owner if form.is_secret else 0
        self._concerns: tuple[int, ...] = ()  # the player whose row is being read
        self._entries: dict[Slot, dict[Entry, Source]] = {}
        # A long tab repeats a few values. By type too, since a date's text equals a typed one.
        self._read_cell = lru_cache(None, typed=True)(lambda kind, cell: kind.read(cell, context))

    def read(self, tabs: Iterable[TabRows]) -> None:
        name = self.context.names[self.owner] if self.owner else None

        def addressed(problem: Problem) -> Problem:
            return problem.in_book_of(name, self._audience)

        for tab in tabs:
            columns = filter(self.context.uses, self.form.columns)
            used = (tab.problems_if_used.get(column.key) for column in columns)
            problems = [*tab.problems, *dict.fromkeys(filter(None, used))]
            refused = [problem.place for problem in problems]
            self.parsed.problems += map(addressed, problems)
            self.parsed.notices += (addressed(it) for it in tab.notices if it.place not in refused)
            self.parsed.columns.setdefault((self.form, self.owner), set()).update(tab.headings)
            if problems:
                self.give_up()
                continue
            if name and tab.rows:
                last = tab.rows[-1].source
                free = last._replace(row=last.row + 1, owner=name)
                self.parsed.free_rows[self.form, self.owner] = free
            for n, cells in self.form.spread([row.cells for row in tab.rows]):
                source = tab.rows[n].source
                self._read_row(source._replace(owner=name) if name else source, cells)
        steps = {step.name: step for step in self.form.steps}
        for slot, entries in self._entries.items():
            self.parsed.sources[slot] = entries
            # The entries are sorted, since the order of the rows must mean nothing.
            in_order = sorted(entries, key=partial(_distinction, steps[slot.step]))
            self.parsed.answers[slot] = tuple(in_order)

    def _read_row(self, source: Source, cells: Cells) -> None:
        values, errors = self._parse(source, cells)
        round, player = _number(values, "round"), _number(values, "player")
        self._concerns = (self.owner or player,) if player and self.form.by_players else ()
        is_blank = all(name in KEYS for name in cells)
        goes_by_name, name = self.form.by_players and not self.owner, str(cells.get("player"))
        if goes_by_name and self.context.has_left(name, EVERY if round is None else round):
            self.parsed.leavers_rows += [] if is_blank else [(round or 0, player or 0, source)]
            return
        if is_blank:
            if not errors and self._speaks_for(player):
                self.parsed.spare_rows.setdefault((self.form, round or 0, player or 0), source)
            return

        common, selected = self.form.common_columns, values.get(self.form.selector or "")
        if not self._check_cells(source, common, values, errors):
            # Say all that is wrong with the row at once.
            others = [name for name in errors if name not in common]
            self._check_cells(source, others, values, errors)
            likely = cast("int | None", errors["player"].likely) if "player" in errors else player
            self._doubt(self.form.steps_selected(selected), round, likely)
            return
        if round == EVERY and selected not in self.form.standing:
            message = _(
                "{order} can't be a standing order (rule F28). Give the turn, or choose "
                "{choices:or}.",
                order=selected,
                choices=self.form.standing,
            )
            self._refuse("not-standing", message, source.place("round"))
            return
        for step in self.form.steps_addressed(selected, cells):
            own = dict.fromkeys((*step.columns, *step.subject_from))
            details = [name for name in own if name not in common]
            if self._check_cells(source, details, values, errors):
                self._enter(step, values, source)
            elif any(name in errors for name in step.subject_from):
                self._doubt([step], round, player)
            elif self._speaks_for(player):
                self.parsed.bad_rows.slots.add(self._slot(step, values))

    def _parse(self, source: Source, cells: Cells) -> tuple[Values, dict[str, Unreadable]]:
        values: dict[str, Fact] = {}
        errors: dict[str, Unreadable] = {}
        selector = self.form.selector or ""
        for name in sorted(cells, key=lambda name: name != selector):
            column = self.form.column[name]
            try:
                kind = column.kind.in_row(values.get(selector))
                values[name] = self._read_cell(kind, cells[name])
            except Unreadable as error:
                # An older book may have its own notes in a newer column, which must stop nothing.
                if column.is_remark and column.since > Edition.FIRST:
                    self.parsed.notices.append(error.at(source.place(name)))
                else:
                    errors[name] = error
        if self.context.handovers and (round := _number(values, "round")) is not None:
            for name in values:
                if isinstance(self.form.column[name].kind, PlayerName):
                    former = self.context.former_bearer(str(cells[name]), round)
                    values[name] = former or values[name]
        if self.owner:
            values["player"] = self.owner
            errors.pop("player", None)
        return values, errors

    def _check_cells(
        self, source: Source, columns: list[str], values: Values, errors: Mapping[str, Unreadable]
    ) -> bool:
        """Report these columns' unreadable or missing cells. Return whether there were none."""
        blank = [it for it in columns if it not in values and self.form.column[it].needed]
        for name in columns:
            if name in errors:
                self._refuse(errors[name].code, errors[name].message, source.place(name))
            elif name in blank:
                self._report_blank(source, name)
        return not blank and errors.keys().isdisjoint(columns)

    def _report_blank(self, source: Source, column: str) -> None:
        heading, place = self.form.column[column].word, source.place(column)
        message = _("this row has no {heading}. Fill it in, or clear the row.", heading=heading)
        if column in KEYS:
            self._refuse(f"no-{column}", message, place)
        else:
            problem = Problem("unfinished-row", message, place, self._audience, self._concerns)
            self.parsed.notices.append(problem)

    def _enter(self, step: Step, values: Values, source: Source) -> None:
        entry = step.entry(values)
        slot = self._slot(step, values)
        fault = next(iter(step.faults((entry,))), None)
        if fault and fault.is_blank:
            self._report_blank(source, fault.column)
        elif fault:
            message = self.faults[fault.code].fill(fault.facts)
            self._refuse(fault.code, message, source.place(fault.column))
        elif not self._speaks_for(slot.player):
            self.parsed.ignored_rows.append((slot, entry, source))
        else:
            answered = [(slot, entry), *step.twin(slot, entry)]
            clashes = [self._add(step, *pair, source) for pair in answered]
            if other := next(filter(None, clashes), None):
                message = ROWS_DISAGREE.fill(other=other.place())
                self._refuse("rows-disagree", message, source.place())

    def _slot(self, step: Step, values: Values) -> Slot:
        if step.identity:
            return Slot(0, step.name, nth=len(self._entries) + 1)
        named = (self.form.column[k].kind.dump(values[k]) for k in step.subject_from if k in values)
        subject = step.subject(" ".join(map(str, named)))
        round, player = _number(values, "round"), _number(values, "player")
        return Slot(round or 0, step.name, player or 0, subject)

    def _speaks_for(self, player: int | None) -> bool:
        """Return whether this book counts for a player. If he has an order book, only that does."""
        has_order_book = player in self.parsed.order_book_owners
        return not self.form.by_players or has_order_book == bool(self.owner)

    def _add(self, step: Step, slot: Slot, entry: Entry, source: Source) -> Source | None:
        """Put an entry in its slot; or return the source of a row that disagrees with it."""
        entries = self._entries.setdefault(slot, {})
        for other, its_source in entries.items():
            if other != entry and _distinction(step, other) == _distinction(step, entry):
                self.parsed.bad_rows.slots.add(slot)
                return its_source
        if entries.setdefault(entry, source) is not source:
            self.parsed.copies[slot] = self.parsed.copies.get(slot, 1) + 1
        return None

    def _refuse(self, code: str, message: Wording, place: Place) -> None:
        self.parsed.problems.append(Problem(code, message, place, self._audience, self._concerns))

    def _doubt(self, steps: list[Step], round: int | None, player: int | None) -> None:
        """Hold up whatever a bad row may have been meant for."""
        for step in steps if self._speaks_for(player) else ():
            # A row with no round holds up only a step that could look whole without it.
            if round is not None or step.several_by or not self.form.by_players:
                self.parsed.bad_rows.unplaced.add(UnplacedRow(round, step.name, player))

    def give_up(self) -> None:
        """Hold up everybody who answers on this tab, since it can't be read."""
        playing = self.context.names.playing
        players = [self.owner] if self.owner else filter(self._speaks_for, playing)
        self.parsed.bad_rows.tabs |= {(step.name, n) for n in players for step in self.form.steps}


def _distinction(step: Step, entry: Entry) -> tuple[int, ...]:
    """Return what tells an entry from the others in its slot: its hex, if there may be several."""
    value = step.values(entry)[step.several_by] if step.several_by else None
    return value if isinstance(value, Hex) else ()


def _number(values: Values, column: str) -> int | None:
    return cast("int | None", values.get(column))
