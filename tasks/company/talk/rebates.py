"""What is said about customers' rebates."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

from .invoices import CUSTOMER_INVOICE
from .invoices import RECEIVABLES as CLERK

NET_PRICED = Saying(
    "The deal with {party} on {number} is a net one, so that invoice [does not qualify|is no qualifying purchase] "
    "for rebate.",
    "[Leave|Keep] {number} out of the rebate for {party} [altogether|entirely]. They had [project|special] terms on it "
    "instead.",
    "{party} got their discount up front on {number}, so it [counts|is to count] for nothing under their [quarterly|"
    "volume] agreement, [target included|not even towards the target].",
    "I am [excluding|striking] {number} from the [qualifying purchases|purchases that qualify] of {party}[, as agreed "
    "with them|].",
    idle=(
        "The contact for {party} on {ref} works part time, so that phone "
        "[does not get answered|does not get picked up] on {weekday}s.",
        "[Leave|Keep] {ref} out of the handouts for the visit to {party}. They had [a scan|their own copy] of it "
        "already.",
        "{party} got their portal login set up, so {ref} shows on it under their own name, and nothing needs "
        "[printing|mailing|to be printed].",
        "For the [next|lunch] meeting with {party}, I [took|borrowed] the copy of {ref} from the "
        "files[, as they like paper|].",
    ),
)
EXTRA_POINT = Saying(
    "For the first quarter, {party} [get|are to have] one percentage point on top of whichever rebate rate they [earn|"
    "reach].",
    "To make up for [the late deliveries|our mistakes], add one percentage point to the [first-quarter|Q1] rebate of "
    "{party}[, please|].",
    "Whatever rate {party} come to under their agreement for [January to March|Q1], I am [raising|lifting] it by a "
    "[full|whole] point.",
    "{party} [earn|are granted] a further 1% of their qualifying purchases for [Q1|the quarter to March], [over and "
    "above|besides] their usual rate.",
    idle=(
        "For the [spring|summer] trade show, {party} [get|are to have] two visitor passes, good on whichever of the "
        "days they [prefer|choose].",
        "To make up for [the missed meeting|my short call], the next visit to the [buyers|plant] of {party} gets a "
        "whole afternoon.",
        "Whatever day {party} come to {site} for their [tour|site visit], I am starting it in the [new|main] "
        "warehouse.",
        "{party} [asked for|are getting] a further {several} copies of the catalog for "
        "[their branches|their workshop], [over and above|besides] their usual one.",
    ),
)

REBATE_TALK: Topics = (
    Letter(
        "billing",
        CLERK,
        "Our rebate",
        "When may we expect our first-quarter rebate under {paper}? Our year end is close.",
        "We work them all out in the middle of April.",
    ),
    Letter("billing", CLERK, "Our rebate", "For our budget we have pencilled in {cost} under {paper}, as a guess."),
    Remark(
        "sales",
        "Account Manager",
        "{party} asked how their rebate [works|is worked out], so I sent them another copy of their agreement.",
    ),
    Remark(
        "sales",
        "Sales Manager",
        "I would like to look at the rebate of {party} when we plan next year, along with those of our other accounts.",
    ),
    Remark(
        "sales",
        "Sales Manager",
        "The signed original of the agreement with {party} is in my [cabinet|safe], and the scan is on file.",
    ),
)

REBATE_TOPICS = (*REBATE_TALK, *CUSTOMER_INVOICE)
