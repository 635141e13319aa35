"""A list of (speaker, message) as each chat app copies or exports it.

Every layout also adds what its app does: a date between two days, "edited" marks and reactions, always at the same
places. `LAYOUTS` has them all by name, and `APPS` by app.
"""

import html
import json
from datetime import datetime, timedelta
from typing import NamedTuple

START = datetime(2027, 1, 2, 21, 41, 7)
MESSAGES_A_DAY = 40


class Post(NamedTuple):
    speaker: str
    text: str
    time: datetime
    opens_day: bool
    opens_run: bool  # of one speaker's messages, which some apps put under one heading
    is_edited: bool
    has_reaction: bool


def posts(messages):
    last_speaker = None
    for number, (speaker, text) in enumerate(messages):
        day, minute = divmod(number, MESSAGES_A_DAY)
        time = START + timedelta(days=day, minutes=minute)
        opens_run = speaker != last_speaker or minute == 0
        yield Post(speaker, text, time, minute == 0, opens_run, number % 7 == 3, number % 5 == 2)
        last_speaker = speaker


def twelve_hour(time, space=" "):
    return f"{time.hour % 12 or 12}:{time:%M}{space}{'AM' if time.hour < 12 else 'PM'}"


def whatsapp_ios(messages):
    rows = [f"[{START:%d/%m/%Y, %H:%M:%S}] Friends: \u200eMessages and calls are end-to-end encrypted."]
    for post in posts(messages):
        edited = " \u200e<This message was edited>" * post.is_edited
        rows.append(f"[{post.time:%d/%m/%Y, %H:%M:%S}] {post.speaker}: {post.text}{edited}")
        if post.has_reaction:
            rows.append(f"\u200e[{post.time:%d/%m/%Y, %H:%M:%S}] {post.speaker}: \u200esticker omitted")
    return "\r\n".join(rows)


def whatsapp_android(messages):
    def stamp(time):
        return f"{time.month}/{time.day}/{time:%y}, " + twelve_hour(time, "\u202f")

    rows = [f"{stamp(START)} - Messages and calls are end-to-end encrypted. Tap to learn more."]
    for post in posts(messages):
        rows.append(f"{stamp(post.time)} - {post.speaker}: {post.text}" + " <This message was edited>" * post.is_edited)
        if post.has_reaction:
            rows.append(f"{stamp(post.time)} - {post.speaker}: <Media omitted>")
    return "\n".join(rows)


def whatsapp_copied(messages):
    return "\n".join(f"[{post.time:%d/%m, %H:%M}] {post.speaker}: {post.text}" for post in posts(messages))


def whatsapp_web(messages):
    return "\n".join(f"[{post.time:%H:%M, %d/%m/%Y}] {post.speaker}: {post.text}" for post in posts(messages))


def telegram_desktop(messages):
    return "\n\n".join(f"{post.speaker}, [{post.time:%d.%m.%Y %H:%M}]\n{post.text}" for post in posts(messages))


def telegram_phone(messages):
    return "\n\n".join(f"{post.speaker}:\n" * post.opens_run + post.text for post in posts(messages))


def telegram_json(messages):
    def entry(number, post):
        first, space, rest = post.text.partition(" ")
        entities = [{"type": "bold", "text": first}, {"type": "plain", "text": space + rest}]
        text = [entities[0], space + rest] if post.is_edited else post.text
        fields = {"id": number, "type": "message", "date": post.time.isoformat(), "from": post.speaker}
        reactions = {"reactions": [{"type": "emoji", "count": 1, "emoji": "👍"}]} if post.has_reaction else {}
        return fields | {"text": text, "text_entities": entities} | reactions

    entries = [entry(number, post) for number, post in enumerate(posts(messages))]
    return json.dumps({"name": "Friends", "type": "private_group", "messages": entries}, indent=1, ensure_ascii=False)


def telegram_html(messages):
    rows = ["<!DOCTYPE html>\n<html><head><title>Exported Data</title></head><body>"]
    rows.append('<div class="page_header"><div class="text bold">\nFriends\n</div></div>')
    for post in posts(messages):
        if post.opens_day:
            rows.append(f'<div class="message service"><div class="body details">\n{post.time:%d %B %Y}\n</div></div>')
        rows.append(f'<div class="message default clearfix{"" if post.opens_run else " joined"}"><div class="body">')
        rows.append(f'<div class="pull_right date details" title="{post.time}">\n{post.time:%H:%M}\n</div>')
        if post.opens_run:
            rows.append(f'<div class="from_name">\n{html.escape(post.speaker)}\n</div>')
        text = html.escape(post.text).replace("\n", "<br>")
        rows.append(f'<div class="text">\n{text}\n</div></div></div>')
    return "\n".join([*rows, "</body></html>"])


def signal_desktop(messages):
    rows, all_posts = [], list(posts(messages))
    for post, following in zip(all_posts, [*all_posts[1:], None], strict=True):
        rows += [f"{post.time:%a, %b} {post.time.day}"] * post.opens_day
        rows += [post.speaker] * post.opens_run + [post.text]
        if following is None or following.opens_run:
            rows.append("Edited " * post.is_edited + twelve_hour(post.time))
    return "\n".join(rows)


def signal_markdown(messages):
    """As signal-export writes it."""
    return "\n".join(
        f"[{post.time}] {post.speaker}: {post.text}" + "\n(- Kim: 👍 -)" * post.has_reaction for post in posts(messages)
    )


def signal_text(messages):
    """As sigtop writes it."""
    rows = ["Conversation: Friends", ""]
    for post in posts(messages):
        moment = f"{post.time:%a, %d %b %Y %H:%M:%S} +0000"
        rows += [f"From: {post.speaker} (+15550100)", "Type: incoming", f"Sent: {moment}", f"Received: {moment}"]
        rows += ["Reaction: 👍 from Kim"] * post.has_reaction + ["", post.text, ""]
    return "\n".join(rows)


def discord_copied(messages):
    """A speaker's further messages follow with nothing between them. The last day's headings have no date."""
    rows, all_posts = [], list(posts(messages))
    for post in all_posts:
        rows += [f"{post.time:%B} {post.time.day}, {post.time.year}"] * post.opens_day
        date = "" if post.time.date() == all_posts[-1].time.date() else f"{post.time:%m/%d/%Y} "
        rows += [f"{post.speaker} — {date}{twelve_hour(post.time)}"] * post.opens_run
        rows += [post.text + " (edited)" * post.is_edited] + ["👍", "2"] * post.has_reaction
    return "\n".join(rows)


def discord_with_times(messages):
    """As a browser copies it, with the time that a grouped message shows under the pointer."""
    rows = []
    for post in posts(messages):
        time = twelve_hour(post.time)
        rows += [f"{post.speaker} — Today at {time}" if post.opens_run else f"[{time}]"]
        rows += [post.text + " (edited)" * post.is_edited]
    return "\n".join(rows)


def discord_text(messages):
    """As DiscordChatExporter writes it."""
    rows = []
    for post in posts(messages):
        rows += [f"[{post.time:%m/%d/%Y} {twelve_hour(post.time)}] {post.speaker}", post.text, ""]
        rows += ["{Reactions}", "👍 (2)", ""] * post.has_reaction + [""]
    return "\n".join(rows)


def discord_json(messages):
    def entry(post):
        author = {"id": "80351110224678912", "name": post.speaker.lower(), "nickname": post.speaker}
        reactions = [{"emoji": {"name": "👍"}, "count": 2}] * post.has_reaction
        return {"timestamp": post.time.isoformat(), "content": post.text, "author": author, "reactions": reactions}

    return json.dumps({"channel": {"name": "general"}, "messages": list(map(entry, posts(messages)))}, indent=2)


def slack_copied(messages):
    rows = []
    for post in posts(messages):
        rows += [f"{post.time:%A, %B} {post.time.day}"] * post.opens_day
        time = twelve_hour(post.time)
        rows += ["", post.speaker, f"  {time}"] if post.opens_run else [time[:-3]]
        rows += [post.text + " (edited) " * post.is_edited] + [":+1:", "2", ""] * post.has_reaction
    return "\n".join(rows)


def slack_one_line(messages):
    rows = []
    for post in posts(messages):
        time = twelve_hour(post.time)
        rows += [f"{post.speaker}  [{time}]" if post.opens_run else f"[{time}]"]
        rows += [post.text + " (edited)" * post.is_edited]
    return "\n".join(rows)


def slack_json(messages):
    ids = {speaker: f"U{number:08}" for number, (speaker, _) in enumerate(messages)}

    def entry(post):
        fields = {"user": ids[post.speaker], "type": "message", "text": html.escape(post.text, quote=False)}
        profile = {"user_profile": {"real_name": post.speaker}} if post.opens_run else {}
        return fields | profile | {"blocks": [{"type": "rich_text", "elements": [{"type": "text", "text": post.text}]}]}

    return json.dumps(list(map(entry, posts(messages))), indent=4)


APPS = {
    "WhatsApp": (whatsapp_ios, whatsapp_android, whatsapp_copied, whatsapp_web),
    "Telegram": (telegram_desktop, telegram_phone, telegram_json, telegram_html),
    "Signal": (signal_desktop, signal_markdown, signal_text),
    "Discord": (discord_copied, discord_with_times, discord_text, discord_json),
    "Slack": (slack_copied, slack_one_line, slack_json),
}
LAYOUTS = {layout.__name__: layout for layouts in APPS.values() for layout in layouts}
