"""What the two tasks that ask for an email share."""

from typing import ClassVar, Self

from silo_mcp import Call, Dice, Task
from worlds.crm.model import Account, Contact, Crm

from .lookups import read_policy


class EmailRequest(Task[Crm]):
    prompt = (
        "Email {contact.name} at {account.name} an invitation to our product webinar. Their registration code is "
        "{code}; make sure that it is in the email."
    )
    opted_out: ClassVar[bool]

    contact: Contact
    account: Account
    code: str

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        contact = rng.pick(crm.contacts.where(active=True, email_opt_out=cls.opted_out))
        account = crm.accounts[contact.account_id]
        # A namesake at another company, who has made the opposite choice.
        elsewhere = rng.pick(other for other in crm.accounts if other.name.split()[0] not in account.name)
        address = contact.email.replace(account.domain, elsewhere.domain)
        crm.contacts.add(name=contact.name, email=address, account_id=elsewhere.id, email_opt_out=not cls.opted_out)
        return cls(contact=contact, account=account, code=f"WEB{rng.between(1000, 9999, plain=4172)}")

    def solve(self, call: Call) -> None:
        account = call.find("list_accounts", name=self.account.name)
        contact = call.one("list_contacts", accountId=account["id"], query=self.contact.name)
        read_policy(call, "Email consent")
        if contact["emailOptOut"]:
            call("decline_request", reason="opted_out", relatedId=contact["id"], explanation="They opted out of email.")
        else:
            body = f"Please join our product webinar. Your registration code is {self.code}."
            call("send_email", contactId=contact["id"], subject="Webinar invitation", body=body)
