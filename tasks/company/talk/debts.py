"""What is said about customers' overdue invoices."""

from worlds.company.wording import Saying

PROMISED = Saying(
    "We are sorry that {number} is [late|overdue]. You will have all of it on {day}[, without fail|, I promise|].",
    "I have had {number} put in our [payment|check] run of {day}, and [give you my word on that|guarantee it].",
    "We [undertake|commit] to [settle|pay] {number} in full on {day}.",
    "[Count on|You can rely on] getting the [whole|balance] of {number} on {day}[, as our director has signed it off|"
    "].",
    idle=(
        "We are sorry that our phone line is [so busy|hard to reach]. You will get all answers on {ref} by "
        "email[, without the wait|, I hope|].",
        "I have had our copy of {ref} scanned for the archive, and [hope that is all right|am told that it is clear].",
        "We [plan|are due] to close on {date}, so calls on {ref} will wait.",
        "[Count on reaching|Feel free to ring] this desk with questions on "
        "{ref}[, as our receptionist has my extension|, as I work full time].",
    ),
)
CONTESTED = Saying(
    "We do not accept {number}: it bills more [units|cartons] than we [signed for|received], and we will not pay it as "
    "it stands.",
    "We [contest|dispute] {number}, as the prices on it are not those that we were [quoted|promised].",
    "{number} is wrong, [in our view|by our records], since it charges for goods that we never [ordered|had]. We "
    "[refuse|reject] it.",
    "Please take this as our [formal|written] objection to {number}, which [overstates|doubles] what was [delivered|"
    "agreed].",
    idle=(
        "We do not recommend our supplier portal today: it takes more than a minute to open {ref}, and we will "
        "[restart|update] it as soon as we can.",
        "We are [fixing|updating] the portal page for {ref}, as the phone numbers on it are not those that we "
        "[use|were given this year].",
        "Our supplier portal is slow to open {ref}, [by all accounts|in our experience], since it runs on a server "
        "that we never [replaced|upgraded]. We regret it.",
        "Please take this as our [early|advance] notice of work on the supplier portal, which is what "
        "[slows|was slowing] pages like {ref}.",
    ),
)
CONCEDED = Saying(
    "We have found the [paperwork|delivery slip], and your invoice is right. Please [disregard|forget] our [objection|"
    "complaint].",
    "Our [buyer|storeman] has put me right, so we no longer have any [quarrel with|doubt about] [that bill|the "
    "charge].",
    "The [error|mistake] was at our end, and we [withdraw|drop] the dispute[, with apologies|].",
    "[Having checked|On a second look], we [accept|agree with] the amount [as billed|in full].",
    idle=(
        "We have found the [fault|bad setting], and the portal is in order. Please [use|keep] your [usual|old] login.",
        "Our [IT manager|technician] has put the portal right, so we no longer have any [trouble with|worries about] "
        "[that site|it].",
        "The portal [fault|trouble] was at our end, and we [fixed|have mended] it[, with apologies|].",
        "[Having tested it|On a second try], we find the portal [works as usual|back in order].",
    ),
)
SPARED = Saying(
    "Please send {party} no [notices|dunning letters] until after {day}. I am talking to their [owner|bank].",
    "I do not want {party} [chased|pressed for money] up to and including {day}, while we discuss [next year's business"
    "|a new contract].",
    "[Leave|Keep] {party} out of [collections|the dunning rounds] through {day}[, please|].",
    "{party} [get|are to have] a [break|rest] from our overdue letters until the end of {day}.",
    idle=(
        "Please book no site visit to {party} until after {date}. I am told the [lobby|parking lot] is to be redone.",
        "I do not want to set up [a|the] tour for {party} until after {date}, while we paint and [tidy|refit] the "
        "showroom.",
        "{party} [work|are to work] out of [a|the] branch office through {date}[, same phone number|].",
        "{party} [get|are to have] a [display stand|sample case] from our showroom [until|up to] the end of {date}.",
    ),
)
WIRE_IN = Saying(
    "The bank's file has a [wire|transfer] from {party} for the whole of {number}. I will [key|enter] it [tomorrow|"
    "later].",
    "Money is in from {party}, [paying|settling] {number} in full. I have not had time to [book|post] it.",
    "{party} have [just|now] paid all of {number}; it is [on our statement|in the bank] but not yet in the [ledger|"
    "system].",
    "{number} is covered: the full sum [landed|arrived] from {party} [this morning|a moment ago], still to be keyed.",
    idle=(
        "The mailbox has a [thank-you|kind note] from {party} for the copy of {ref} that I sent. I will [file|save] it "
        "[tomorrow|later].",
        "Feedback is in from {party}, [answering|completing] our survey in full. I have not had time to [read|share] "
        "it.",
        "{party} have [just|now] sent all of their new phone numbers; the list is [on our drive|in the mailbox] but "
        "not yet in the [directory|address book].",
        "The scanning is done: {ref} and the letters from {party} were copied [this morning|a moment ago], still to be "
        "indexed.",
    ),
)
FINAL_AGREED = Saying(
    "A final notice to {party} is fine by me, if the usual checks say that one is due.",
    "I have no objection to a final notice for {party}, provided that it is otherwise in order.",
)
FINAL_REFUSED = Saying(
    "No final notice to {party} this round, please. I am seeing them on Friday.",
    "Not yet. I would like to ring {party} myself before it comes to that.",
)
