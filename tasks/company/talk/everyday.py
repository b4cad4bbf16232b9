"""The life of the office, and small talk that anybody may have, on its own or beside another subject.

Small talk is true whatever has become of the party or the record, and asks for nothing. It has the words that news has
(hold, wrong, cancel, agree, sums and dates), about things on which no job turns.
"""

from worlds.company.writing import ANY, Letter, Remark, Topics


def _remark(text: str, afterthought: str = "") -> Remark:
    return Remark(ANY, ANY, text, reply=afterthought)


def _letter(subject: str, text: str) -> Letter:
    return Letter(ANY, ANY, subject, text)


AMONG_COLLEAGUES: Topics = (
    _remark(
        "I have [booked|reserved] {room} for {weekday}, so please [keep out of it|leave it free] until I say "
        "otherwise.",
        "[Scratch that|Correction]: the meeting is off, and I have [released|given up] the room.",
    ),
    _remark(
        "The {thing} at {site} [is out of order|has failed again]. Please do not use it [for now|until further "
        "notice].",
        "[False alarm|My mistake], it was only [unplugged|switched off at the wall], and it is fine after all.",
    ),
    _remark(
        "I [agree to|am happy with] the {cost} for mending the {thing}, on their job {ticket}.",
        "I have [checked again|made sure], and that figure for the repair [stands|is final].",
    ),
    _remark(
        "Our team [lunch|meeting] [moves|has been put back] to {date}, whatever the calendar says.",
        "I [spoke|wrote] too soon, [sorry|I am afraid]. The team keeps its first date.",
    ),
    _remark(
        "I am [withdrawing|dropping] my request for a new {thing}, as {cost} is too much for it.",
        "[Things have changed|Good news]: {site} has a spare, and will send it over.",
    ),
    _remark(
        "[Somebody|A visitor] left [a coat|a set of keys|a lunch box] in {room}. I will hold [on to it|it] until "
        "{date}.",
        "The owner has [turned up|collected it], so [ignore|forget] what I said about lost property.",
    ),
    _remark(
        "I counted {several} [chairs|visitors' badges|spare vests] at {site}, which is [fewer|more] than the list "
        "says.",
        "[Went round|Looked] a second time, and the list is right after all.",
    ),
    _remark(
        "I have paid my {cost} for the [summer outing|charity run] in cash, though the sheet does not show it yet.",
        "The organiser [confirms|says] that my envelope has [arrived|reached them].",
    ),
    _remark(
        "The slides that I sent round [on {weekday}|last week] have the wrong [year|logo] on them. Please go by the new"
        " ones.",
        "It [turns out|seems] that I never sent the old slides, so there is nothing to [delete|correct].",
    ),
    _remark(
        "I will be at {site} on {date}, and [cannot|will not be able to] [take calls|answer much] that day.",
        "[Change of plan|That is off]: the visit is cancelled, and I will be at my desk.",
    ),
    _remark("Nothing is to be [left|stored] in {room} after {weekday}, as the [painters|carpet fitters] are coming."),
    _remark("I have [said yes to|turned down] a place on the [first aid|spreadsheet] course of {date}, at {cost}."),
    _remark("My parking [permit|pass], {ticket}, runs out on {date}, and I am not [renewing|extending] it."),
    _remark(
        "{party} [have sent|sent] us [a calendar|a tin of biscuits|their new brochure], which is in {room}.",
        "[Too late|Sorry], somebody has [taken|walked off with] it already.",
    ),
    _remark(
        "I had {party} under the wrong [letter|town] in my own address book, and have [corrected|mended] it.",
        "[On a second look|Having checked], I had their [town|entry] right the first time.",
    ),
    _remark(
        "{party} [have invited us to|are holding] an open day on {date}. I do not [want|plan] to go myself.",
        "They [rang|wrote] to say that the open day is [postponed|called off].",
    ),
    _remark(
        "The trade paper has [a page|a piece] on {party} this month, about their [new roof|solar panels|apprentices].",
        "I [misread|mixed up] the headline: that article is about another firm with a similar name.",
    ),
    _remark("The switchboard at {party} [kept me on hold for|took] {several} minutes [today|on {weekday}]."),
    _remark("Please leave {party} [on|off] the list for our [newsletter|holiday cards] from now on."),
    _remark("I [met|ran into] somebody from {party} at [the chamber of commerce|the airport], who sends regards."),
    _remark(
        "{party} are giving {cost} to the [food bank|school] appeal that we [support|back], which is good of them."
    ),
    _remark(
        "I [printed|copied] the papers on {ref} twice by mistake, and have [shredded|recycled] the spare set.",
        "[Correction|Sorry]: the spare set was still in the tray. It has gone now.",
    ),
    _remark(
        "I have [borrowed|taken] the folder with {ref} in it, and will [put it back|return it] on {weekday}.",
        "The folder is back [in the cabinet|on its shelf], [sooner than I said|with nothing missing].",
    ),
    _remark(
        "My screen froze when I [opened|looked up] {ref}, so I have [raised|logged] {ticket} with IT.",
        "IT say that it was my [browser|own machine], and have closed [the ticket|it].",
    ),
    _remark("I [used|picked] {ref} to show [the new starter|our intern] how to search, and changed nothing on it."),
    _remark("My own notes had two digits of {ref} swapped, which is why I [could not find|kept missing] it."),
    _remark(
        "There is [a parcel|a letter] at reception for {name}, which they will [hold|keep] until {date}.",
        "[Wrong name|My mistake], sorry: the post was for somebody else.",
    ),
    _remark(
        "{name} [won|came second in] the [quiz|raffle] last month, and [gave|has given] the {cost} to charity.",
        "I [had|got] the sum wrong, but the charity [has its money|has written to thank us].",
    ),
    _remark("I still have [a book|an umbrella] that {name} lent me, and will [give|send] it back by {weekday}."),
    _remark("The photo of {name} in [the newsletter|the hall] has the wrong caption, which I have [reported|fixed]."),
)

FROM_OUTSIDE: Topics = (
    _letter("Opening hours", "Our office [is closed|shuts early] on {date} for [staff training|a local holiday]."),
    _letter("Opening hours", "From {date} our phones are answered until [five|six], and not [four|half past four]."),
    _letter(
        "Our open day", "We have [moved|put back] our open day to {date}. You are [welcome|invited], at no charge."
    ),
    _letter("Our open day", "We have had to [cancel|call off] our summer [party|barbecue], as the hall is not ready."),
    _letter("A correction", "Our last newsletter gave the wrong [year for our founding|name under a photo]. Sorry."),
    _letter(
        "A correction", "Please [ignore|disregard] the [survey|meeting invitation] that our system sent everybody."
    ),
    _letter("Some news", "We [raised|collected] {cost} for the [children's hospital|food bank], [in all|all told]."),
    _letter(
        "Some news", "We have taken on {several} [apprentices|new people] this year, [more|fewer] than we planned."
    ),
    _letter("Some news", "Our [founder|chairman] retires on {date}, after {several} years. Nothing else changes."),
    _letter("Some news", "We no longer [print a catalog|have a fax], as hardly anybody [wanted|used] it."),
    _letter("Visitors", "Our car park is [being resurfaced|out of use] until {date}, so visitors [go|park] next door."),
    _letter(
        "Trade fair", "We will be on stand {several} at the [spring|regional] fair, and would [like|love] to meet."
    ),
    _letter("Trade fair", "We have [withdrawn from|dropped] the autumn fair, as we do not accept its new stand fee."),
    _letter("Your card", "Thank you for the [calendar|card] that you sent us, which is [on my wall|in our lobby]."),
    _letter("Away", "I am [on a course|away] on {date}, and will not [see|read] any mail until the day after."),
    _letter("About {ref}", "Our auditors have [picked|drawn] {ref} for their sample, with {several} others."),
    _letter("About {ref}", "I had our papers on {ref} in the wrong [drawer|binder], and have [found|refiled] them."),
    _letter("About {ref}", "Our new system [knows|lists] {ref} as {ticket}, but you may go on using either."),
    _letter("About {ref}", "I [spilt coffee on|tore] our copy of {ref}, and have [printed|made] another here."),
    _letter("About {ref}", "We are scanning our files, and the papers on {ref} [were done|went through] on {weekday}."),
)

SMALL_TALK: Topics = (*AMONG_COLLEAGUES, *FROM_OUTSIDE)

OFFICE_LIFE: Topics = (
    Letter(
        "all",
        "Operations Manager",
        "Fire drill at {site}",
        "[There is|We have] a fire drill at {site} on {weekday}. [Meet by the gate|Leave by the nearest door].",
    ),
    Letter(
        "all",
        "IT Manager",
        "Maintenance on {weekday}",
        "The network at {site} is down for an hour on {weekday} evening, under change {ticket}.",
    ),
    Letter(
        "all",
        "People Manager",
        "First aid course",
        "[There are places|Places are left] on the first aid course in {room} on {weekday}. The firm pays the {cost}.",
    ),
    Letter(
        "all",
        "Chief Executive",
        "Visit to {site}",
        "I am at {site} on {weekday}, and will take questions in {room} over lunch.",
    ),
    Letter(
        "all",
        "Controller",
        "Insurance survey",
        "The insurer's surveyor is at {site} on {weekday}, under their reference {ticket}. Please help them.",
    ),
    Remark(
        "general",
        "Operations Manager",
        "The {thing} at {site} is being repaired on {weekday}. They quoted {cost}, job {ticket}.",
    ),
    Remark(
        "general",
        "People Manager",
        "The charity [bake sale|raffle|quiz] in {room} raised {cost}.",
        "Chief Executive",
        "Well done, all.",
    ),
    Remark(
        "it",
        "Account Manager",
        "The {thing} at {site} [has stopped again|is out of order|is making that noise again].",
        "IT Technician",
        "The supplier is coming on {weekday}, under {ticket}.",
    ),
    Remark(
        "finance",
        "Chief Financial Officer",
        "[Can|Could] we move the [forecast review|budget meeting|audit planning] to {weekday}?",
        "Controller",
        "Yes, I have booked {room}.",
    ),
    Remark(
        "warehouse",
        "Warehouse Manager",
        "The [racking inspection|sprinkler test|forklift service] at {site} is on {weekday}, booking {ticket}. "
        "Keep the aisles clear.",
    ),
    Remark(
        "sales",
        "Sales Manager",
        "The stand for the trade fair came in at {cost}, booking {ticket}. We plan it on {weekday} in {room}.",
    ),
    Remark(
        "service",
        "Customer Service Manager",
        "[Who can cover|Can anybody take] the phones on {weekday}?",
        "Customer Service Agent",
        "I can, until four.",
    ),
    Remark(
        "purchasing",
        "Purchasing Manager",
        "A new {thing} for {site} would be about {cost}. It can wait for next year's budget.",
    ),
    Remark(
        "people",
        "Payroll Specialist",
        "I am in {room} on {weekday} for anybody with questions about their [pension statement|tax form|health plan].",
    ),
)
