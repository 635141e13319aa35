import email
import email.policy
import io
import re
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from harness.processes import free_port
from stegoweb.accounts import mailing
from stegoweb.accounts.models import Invitation
from stegoweb.jobs.repeating import Repeater
from tests.site.accounts.steps import sign_up

PATH, LIST = "/admin/accounts/invitation/mail/", "/admin/accounts/invitation/"
BOTH = ["ada@example.org", "sean.o'neill@example.org"]
TABLE = [["Staff, 2027"], [], ["Name", "Email", "Room"], ["Lovelace, Ada", BOTH[0], 7], ["Seán", BOTH[1], None]]


class Inbox:
    def __init__(self):
        self.links = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return {"gone": "550 No such user", "full": "452 Try later"}.get(address.partition("@")[0], "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "filtered@example.org" in envelope.rcpt_tos:
            return "554 Looks like spam"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.links.append((message["To"], re.search(r"http\S+/join/\S+", message.get_content())[0]))
        return "250 OK"


@pytest.fixture(autouse=True)
def mail_settings(settings):
    settings.MAIL_ENABLED, settings.ACCOUNT_SIGNUP_ENABLED = True, False
    settings.ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()


@pytest.fixture
def inbox(settings, mail_settings):
    server = Controller(Inbox(), hostname="127.0.0.1", port=settings.EMAIL_PORT, ready_timeout=60)
    server.start()
    yield server.handler
    server.stop()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def check(admin, given):
    fields = {"listing": given} if isinstance(given, str) else {"upload": SimpleUploadedFile("staff", given)}
    return admin.post(PATH, fields)


def invite(admin, *addresses):
    return admin.post(PATH, {"listing": "\n".join(addresses), "confirmed": "yes"}, follow=True)


def test_a_list_gives_the_same_addresses_however_it_is_pasted_or_saved(admin):
    table = "Name;Email\r\nAda;ada@example.org\r\nSeán;sean.o'neill@example.org\r\n;\r\n"
    for given in [
        " Ada@Example.org\u00a0\r\n\r\n\u200bsean.o’neill@example.org\nada@example.org",
        "ada@example.org, sean.o'neill@example.org.",
        "\"Lovelace, Ada\" <ada@example.org>; 'sean.o'neill@example.org' <mailto:sean.o'neill@example.org>",
        "Name\tEmail\nAda\tada@example.org\nSeán\tsean.o'neill@example.org",
        *(table.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        workbook(TABLE, [["Notes"]]),
    ]:
        assert check(admin, given).context["new"] == BOTH, given
    assert not Invitation.objects.exists()


def test_a_list_in_doubt_is_refused_with_its_cause_and_kept(admin):
    for given, cause in [
        ("ada@example.org\nbob@example,org", "Line 2: “bob@example” is not an address"),
        ("Name,Email,Manager\nAda,ada@example.org,boss@example.org", "several columns"),
        ("Ada and Bob", "no address"),
        ("\n".join(f"p{n}@example.org" for n in range(1001)), "1,000 at a time"),
        (workbook(TABLE, [["left@example.org"]]), "Several sheets"),
        (workbook(TABLE)[:900], "cannot be read"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "cannot be read"),
    ]:
        page = check(admin, given).text
        assert cause in page and (isinstance(given, bytes) or given in page), cause


def test_the_review_names_who_is_left_out(admin):
    EmailAddress.objects.create(user=admin.user, email="root@example.org", verified=True)
    invite(admin, "ada@example.org")
    review = check(admin, "root@example.org\nada@example.org\n<b>bob.example.org\ncy@example.org")
    assert review.context["new"] == ["cy@example.org"]
    left_out = [lines for _, lines in review.context["left_out"]]
    assert left_out == [["root@example.org"], ["ada@example.org"], ["Line 3: <b>bob.example.org"]]
    assert "<b>bob" not in review.text


def test_200_people_get_one_link_each_though_the_form_is_sent_twice_and_two_processes_send(admin, inbox):
    staff = [f"person{number}@example.org" for number in range(200)]
    assert "Sending 200 invitations" in invite(admin, *staff).text
    assert "nothing to send" in invite(admin, *staff).text
    with ThreadPoolExecutor() as pool:
        list(pool.map(Repeater.attempt, [mailing.send_waiting] * 2))
    assert sorted(address for address, _ in inbox.links) == sorted(staff)
    assert len({link for _, link in inbox.links}) == Invitation.objects.filter(mail="sent").count() == 200


def test_the_link_confirms_its_address_and_no_other(admin, inbox, person):
    invite(admin, "ada@example.org")
    mailing.send_waiting()
    [(_, link)] = inbox.links
    assert link.split("/")[-2] not in admin.get(LIST).text + str(list(Invitation.objects.values()))
    sign_up(person(), path=link, email="boss@example.org")
    assert list(EmailAddress.objects.values_list("email", "verified")) == [("ada@example.org", True)]
    assert person().get(link).status_code == 404


def test_a_refused_address_holds_up_nobody(admin, inbox):
    invite(admin, "gone@example.org", "full@example.org", "filtered@example.org", "ada@example.org")
    mailing.send_waiting()
    states = list(Invitation.objects.order_by("pk").values_list("mail", flat=True))
    assert states == ["refused", "waiting", "refused", "sent"]
    assert "did not take this address (550)" in admin.get(LIST).text


def test_invitations_wait_out_a_mail_server_that_is_down(admin, request):
    invite(admin, *BOTH)
    mailing.send_waiting()
    assert admin.get(LIST).text.count("The mail server failed") == 2
    inbox = request.getfixturevalue("inbox")
    mailing.send_waiting()
    assert inbox.links == []
    Invitation.objects.update(tried_at=F("tried_at") - mailing.RETRY_AFTER)
    mailing.send_waiting()
    assert [address for address, _ in inbox.links] == BOTH
    assert "failed" not in admin.get(LIST).text


def test_mailing_again_replaces_the_link_and_deleting_ends_it(admin, inbox, guest):
    invite(admin, "ada@example.org")
    chosen = {"_selected_action": Invitation.objects.get().pk}
    mailing.send_waiting()
    admin.post(LIST, {"action": "send_again", **chosen})
    mailing.send_waiting()
    assert [guest.get(link).status_code for _, link in inbox.links] == [404, 200]
    admin.post(LIST, {"action": "remove", "confirmed": "yes", **chosen})
    assert guest.get(inbox.links[1][1]).status_code == 404


def test_without_mail_the_page_names_the_setting(admin, settings):
    settings.MAIL_ENABLED = False
    assert "EMAIL_URL" in invite(admin, "ada@example.org").text
    assert not Invitation.objects.exists()
