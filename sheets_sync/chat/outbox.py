"""The league's Discord channel, and the posts that wait for it in the campaign file."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import datetime, timedelta

import msgspec

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.chat.discord_post import Post
from sheets_sync.journal import file
from sheets_sync.journal.stored_values import MAP_PICTURE, StoredValue
from sheets_sync.locale import Phrase, Wording, _, ngettext
from sheets_sync.locale.moments import moment

LONGEST_WAIT = 5  # seconds for which one sync waits when Discord asks it to
MOST_TRIES = 2  # unanswered or refused tries at one post; a failed connection is not counted
RETRY = timedelta(seconds=30)  # for `watch` and `serve`
# A server's syncs have nobody to read their remarks, so a lost post is told of for this long.
RETOLD = timedelta(days=3)


class Outbox(msgspec.Struct, omit_defaults=True):
    """A campaign's webhook and waiting posts. It is stored, so its fields' names never change."""

    address: str
    told: set[str] = set()  # the marks of what has been posted, or waits to be
    posts: list[Post] = []
    not_before: datetime | None = None
    is_gone: bool = False  # no post can reach this address
    lacks_thread: bool = False  # which is why
    refusal: tuple[datetime, str] | None = None  # when a post was last given up, and the error


OUTBOX = StoredValue("discord", Outbox)


def set_webhook(id: str, address: str | None) -> None:
    """Set or remove the webhook. A new one's first post is how things stand, not the past."""
    with _locked(id):
        old = OUTBOX.read(id)
        if not (old and old.address == address and not old.is_gone):
            OUTBOX.write(id, Outbox(address) if address else None)


def post_news(campaign: Campaign) -> datetime | None:
    """Post what is new, and return when to try again, if need be. A failure is only a remark."""
    id = campaign.ledger.id
    try:
        if not OUTBOX.read(id):  # most campaigns have none, and need no lock
            return None
        with _locked(id):
            # If a later sync has come meanwhile, that one posts the news.
            if not (outbox := OUTBOX.read(id)) or file.length(id) > campaign.ledger.stored:
                return None
            view = campaign.seen_by(LEAGUE)
            if not outbox.is_gone:
                _queue_news(id, outbox, view)
            if outbox.posts and not (outbox.not_before and view.now < outbox.not_before):
                campaign.remarks += _deliver(id, outbox, view.now)
    except SyncError as error:
        campaign.remarks.append(error.wording)
        return campaign.now + RETRY
    campaign.remarks += _lasting_remarks(outbox, view.now)
    if not outbox.posts:
        return None
    remark = ngettext(
        "{n} post for Discord waits for the next sync.",
        "{n} posts for Discord wait for the next sync.",
        len(outbox.posts),
    )
    campaign.remarks.append(remark)
    return outbox.not_before or campaign.now + RETRY


def _lasting_remarks(outbox: Outbox, now: datetime) -> Iterator[Wording]:
    if outbox.lacks_thread:
        yield _(
            "Nothing is posted to Discord: the webhook is a forum's and names no thread, or its "
            "thread is gone. Add ?thread_id= and a thread's id to its URL, or make a webhook in a "
            "text channel."
        ).with_cure(
            _("Give it to sheets-sync chat with --discord, or use --off."),
            on_a_page=_("Give a new one under Share."),
        )
    elif outbox.is_gone:
        yield _("The Discord webhook is gone, so nothing is posted.").with_cure(
            _("Make a new one and give it to sheets-sync chat with --discord, or use --off."),
            on_a_page=_("Give a new one under Share."),
        )
    elif outbox.refusal and now < outbox.refusal[0] + RETOLD:
        remark = _(
            "Discord refused a post ({when}), so it is not sent again. The error was {error}.",
            when=moment(outbox.refusal[0].astimezone(now.tzinfo)),
            error=outbox.refusal[1],
        )
        yield _with_advice_to_paste(remark)


def _with_advice_to_paste(remark: Phrase) -> Phrase:
    return remark.with_cure(
        _("If it is missing, paste what sheets-sync chat prints."),
        on_a_page=_("If it is missing, paste the message for the chat, under Share."),
    )


def _locked(id: str) -> AbstractContextManager[None]:
    """Lock the outbox. This is not the campaign's lock, so that no sync waits for a post."""
    return file.locked(f"{id} outbox")


def _queue_news(id: str, outbox: Outbox, view: View) -> None:
    from sheets_sync.chat.posts import is_outdated, news

    outdated = [post for post in outbox.posts if is_outdated(post, view)]
    # If an outdated reminder was never sent, those who are still awaited get a new one.
    unsent = {mark for post in outdated if not post.unanswered for mark in post.reminds}
    posts, marks = news(view, outbox.told - unsent, MAP_PICTURE.read(id))
    if outdated or marks != outbox.told or posts:
        outbox.posts = [*(post for post in outbox.posts if post not in outdated), *posts]
        outbox.told = marks
        OUTBOX.write(id, outbox)


def _deliver(id: str, outbox: Outbox, now: datetime) -> Iterator[Wording]:
    """Try to send all the posts that wait, in order. Yield remarks for the GM."""
    from sheets_sync.chat.discord import Outcome, Webhook

    seconds_left = float(LONGEST_WAIT)
    outbox.not_before = None
    with (webhook := Webhook(outbox.address)).session:
        while outbox.posts:
            post = outbox.posts[0]
            # A post that Discord never confirms must not hold back all that follow it.
            if post.unanswered + post.refused >= MOST_TRIES:
                del outbox.posts[0]
                OUTBOX.write(id, outbox)
                remark = _(
                    "Discord did not confirm a post that was sent twice, so it is not sent again."
                )
                yield _with_advice_to_paste(remark)
                continue
            # Before the last try is used, Discord must be up.
            if post.unanswered and not webhook.is_answering():
                return
            post.unanswered += 1  # before it is sent, in case the tool is stopped meanwhile
            OUTBOX.write(id, outbox)
            outcome, status, wait, said = webhook.send(post)
            error = f"{status} ({said})" if said else str(status)
            if outcome is not Outcome.UNKNOWN:
                post.unanswered -= 1
            if outcome is Outcome.POSTED:
                del outbox.posts[0]
            elif outcome in (Outcome.GONE, Outcome.NO_THREAD):
                outbox.posts, outbox.is_gone = [], True
                outbox.lacks_thread = outcome is Outcome.NO_THREAD
            elif outcome is Outcome.REFUSED and (post.refused or (said and not post.picture)):
                del outbox.posts[0]
                outbox.refusal = now, error
            elif outcome is Outcome.REFUSED:
                post.refused += 1
                post.picture = None  # the picture may be why
            if wait > LONGEST_WAIT:
                outbox.not_before = now + timedelta(seconds=wait)
            OUTBOX.write(id, outbox)
            seconds_left -= max(wait, 1) if wait or status == 429 else 0
            if outbox.posts and outbox.posts[0] is post and status != 429:
                if status:
                    yield _("Discord answered with the error {status}.", status=error)
                # A refusal with no reason may be a proxy's, and pass by the next sync.
                if not (outcome is Outcome.REFUSED and said):
                    return
            if seconds_left < 0:
                return
            time.sleep(wait if outbox.posts else 0)
