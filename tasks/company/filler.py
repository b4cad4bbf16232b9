"""Conversations that decide nothing. They have the senders, sums and references that deciding messages have."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Letter:
    """Mail to a shared mailbox: from the other party, whom `title` answers, or with no party from `title`."""

    mailbox: str
    title: str
    subject: str
    text: str
    reply: str = ""


@dataclass(frozen=True)
class Remark:
    """A chat message by somebody with that job title."""

    channel: str
    title: str
    text: str
    reply_title: str = ""
    reply: str = ""


Topics = Sequence[Letter | Remark]

PAYABLES, RECEIVABLES = "Accounts Payable Clerk", "Accounts Receivable Clerk"

VENDOR_INVOICE: Topics = (
    Letter("payables", PAYABLES, "Invoice {number}", "Here is our invoice {number} for {total}, against your {order}."),
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "Could you confirm that {number} reached you? It is for {total}, and our system shows no acknowledgement.",
        "We have {number} on file against {order}, on the usual terms.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Your account with {party}",
        "Our auditors are sampling invoices, and {number} for {total} is among them. They may write to you about it.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "About {number}",
        "Our credit team has moved to a new office. Nothing changes for {number} or for how you pay us.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Your order {order}",
        "The signed delivery note for {order} has come back from the carrier. Do you want a copy to go with {number}?",
        "No need, thank you. Our own receipt is enough for {number}.",
    ),
    Remark(
        "payables",
        "Controller",
        "Which order does {number} from {party} belong to? I am looking at the {total} for the cash forecast.",
        PAYABLES,
        "That is {order}.",
    ),
    Remark("payables", "Controller", "I sampled {number} from {party} for the month's review, and had no comments."),
    Remark("payables", PAYABLES, "The scan of {number} from {party} was hard to read, so I checked: it is {total}."),
    Remark(
        "warehouse", "Receiving Clerk", "{party} labelled every carton on {order}, invoice {number}. If only all did."
    ),
    Remark(
        "purchasing",
        "Buyer",
        "Has {party} billed {order} yet? I want to close my file on it.",
        PAYABLES,
        "Yes, as {number}, for {total}.",
    ),
)

CUSTOMER_INVOICE: Topics = (
    Letter(
        "billing",
        RECEIVABLES,
        "Invoice {number}",
        "Could you send another copy of {number}? It is the one for {total}, on our order {order}.",
        "A copy of {number} is on its way to you.",
    ),
    Letter(
        "billing", RECEIVABLES, "Our order {order}", "We have {number} for {total}, and have passed it on to be booked."
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "About {number}",
        "Does the {total} on {number} cover the whole of our order {order}?",
        "Yes, {number} covers all of it.",
    ),
    Remark(
        "sales", "Account Manager", "{party} were pleased with how fast {order} went out. That is {number}, {total}."
    ),
    Remark(
        "receivables",
        "Credit Manager",
        "What is the {total} on the account of {party}? I am tidying my review sheet.",
        RECEIVABLES,
        "That is {number}, for their order {order}.",
    ),
)

DETAILS = {
    "day": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"),
    "site": ("Dayton", "Fort Wayne"),
    "room": ("the board room", "the small meeting room", "the canteen", "the training room"),
    "thing": ("label printer", "coffee machine", "dock door", "projector", "franking machine", "pallet scale"),
}

OFFICE_LIFE: Topics = (
    Letter(
        "all",
        "Operations Manager",
        "Fire drill at {site}",
        "There is a fire drill at {site} on {day}. Meet by the gate.",
    ),
    Letter(
        "all",
        "IT Manager",
        "Maintenance on {day}",
        "The network at {site} is down for an hour on {day} evening, under change {reference}.",
    ),
    Letter(
        "all",
        "People Manager",
        "First aid course",
        "There are places on the first aid course in {room} on {day}. The firm pays the {price}.",
    ),
    Letter(
        "all",
        "Chief Executive",
        "Visit to {site}",
        "I am at {site} on {day}, and will take questions in {room} over lunch.",
    ),
    Letter(
        "all",
        "Controller",
        "Insurance survey",
        "The insurer's surveyor is at {site} on {day}, under their reference {reference}. Please help them.",
    ),
    Remark(
        "general",
        "Operations Manager",
        "The {thing} at {site} is being repaired on {day}. They quoted {price}, job {reference}.",
    ),
    Remark(
        "general",
        "People Manager",
        "The charity bake sale in {room} raised {price}.",
        "Chief Executive",
        "Well done, all.",
    ),
    Remark(
        "it",
        "Account Manager",
        "The {thing} at {site} has stopped again.",
        "IT Technician",
        "The supplier is coming on {day}, under {reference}.",
    ),
    Remark(
        "finance",
        "Chief Financial Officer",
        "Can we move the forecast review to {day}?",
        "Controller",
        "Yes, I have booked {room}.",
    ),
    Remark(
        "warehouse",
        "Warehouse Manager",
        "The racking inspection at {site} is on {day}, booking {reference}. Keep the aisles clear.",
    ),
    Remark(
        "sales",
        "Sales Manager",
        "The stand for the trade fair came in at {price}, booking {reference}. We plan it on {day} in {room}.",
    ),
    Remark(
        "service",
        "Customer Service Manager",
        "Who can cover the phones on {day}?",
        "Customer Service Agent",
        "I can, until four.",
    ),
    Remark(
        "purchasing",
        "Purchasing Manager",
        "A new {thing} for {site} would be about {price}. It can wait for next year's budget.",
    ),
    Remark(
        "people",
        "Payroll Specialist",
        "I am in {room} on {day} for anybody with questions about their pension statement.",
    ),
)
