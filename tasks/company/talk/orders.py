"""What is said about sales orders, and the credit that they need."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

NEW_LIMIT = Saying(
    "Having seen the latest [accounts|figures] of {party}, I am making their limit {amount} from today. [Not keyed yet|"
    "The system will catch up].",
    "The credit [limit|line] for {party} is {amount} from now on, whatever the [system|screen] still shows.",
    "{party} may owe us up to {amount} [in all|altogether] and no more, [as of now|starting today]. That replaces their"
    " old [ceiling|figure].",
    "I have [reset|changed] how much credit we [give|allow] {party}: [it is now|the new total is] {amount}.",
    idle=(
        "Having seen the latest [newsletter|website] of {party}, I am using their new logo from today. "
        "[Not on the slides yet|The slides will catch up].",
        "The best time to [ring|call] {party} is [mornings|early] from now on, whatever their website still shows.",
        "{party} may send us up to [four|six] visitors and no more, as we have [few|so few] [hard hats|guides]. That "
        "is the warehouse's rule.",
        "I have [shown|told] {party} how we [reset|change] portal passwords: [it is now|the link is] on the login "
        "page.",
    ),
)
WIRE_RECEIVED = Saying(
    "A [wire|transfer] of {amount} from {party} is on [this morning's|today's] statement. I have yet to [key|post] it.",
    "Our bank shows {amount} in from {party} today, which I will [book|enter] [this evening|tomorrow].",
    "{party} said that they had sent {amount}, and [it has arrived|so they have: it is in our account]. [Not keyed "
    "yet|The ledger does not have it yet].",
    "I [looked|checked] for the {amount} from {party}, and the money is [there|with us], though not yet [booked|in the "
    "system].",
    idle=(
        "A [signed|new] W-9 from {party} is in [this morning's|today's] mail. I have yet to [scan|file] it.",
        "Our portal shows one new [user|login] from {party} today, which I will add to the contact list "
        "[this evening|tomorrow].",
        "{party} said that they had answered our survey, and [it has arrived|so they have: it is on our drive]. "
        "[Not read yet|I have not opened it yet].",
        "I [looked|checked] for the insurance certificate from {party}, and it has [come|arrived], though I have not "
        "yet [printed|filed] it.",
    ),
)
WIRE_EXPECTED = Saying(
    "A [wire|transfer] of {amount} from {party} is [meant|said] to be on its way, but it is not on [the|today's] "
    "statement.",
    "We are told to expect {amount} from {party} [today|this week]. Our bank shows nothing [so far|yet].",
    "{party} [said|say] that they have sent {amount}, [but it has not arrived|though there is no sign of it].",
    "I [looked|checked] for the {amount} from {party}, and the money is not [there|with us][ yet|, for all their "
    "promises].",
    idle=(
        "A new [contact|phone] list from {party} is [meant|said] to be on its way, but it is not in [the|today's] "
        "mail.",
        "We are told to expect [visitors|two visitors] from {party} [next week|this month]. We have no names "
        "[so far|yet].",
        "{party} [said|say] that they have answered our survey, [but it has not reached me|though I have not seen it].",
        "I [looked|checked] for the new opening hours of {party}, and they are not on their "
        "[website|home page][ yet|, oddly enough].",
    ),
)
WITHDRAWN = Saying(
    "Please cancel our order {reference}. The [project|job] that it was for has been [dropped|shelved|called off].",
    "We no longer [need|want] the goods on {reference}, so please take it off your [books|system].",
    "We are withdrawing {reference} [for good|altogether], as we have [bought elsewhere|lost the contract].",
    "[Scrap|Strike out] {reference}, [please|if you would]: we will not be taking [any of it|those parts] after all.",
    idle=(
        "Please skip our copy of the printed catalog. The [website|online list] that was used for {ref} has been "
        "[quite enough|much handier].",
        "We no longer [need|use] the paper catalog, having done {ref} online. Please leave it off your next mailing.",
        "We are giving up paper catalogs [for good|altogether], as we have put {ref} together without one.",
        "[Skip|Leave off] our copy of the catalog, [please|if you would]: we have not needed it on {ref}, as those "
        "parts are online.",
    ),
)
POSTPONED = Saying(
    "Please do not go ahead with {reference} until you hear from us. We still [want|need] it, but the [site|line] is "
    "not ready.",
    "Keep our order {reference} on file, but do not [process|release] it yet. We will [tell you|say] when.",
    "We need to [pause|put off] {reference} [for now|until further notice], without cancelling it.",
    "[Could you|Please] [park|hold] {reference} until we give the word, as our [stores are full|budget is frozen]? It "
    "is only a delay.",
    idle=(
        "Please do not mail us the new catalog until the fall. The one we used on {ref} is [old|worn], but we are "
        "still happy with it.",
        "Keep our name on the catalog list, but do not mail us the [new|next] edition of it yet. We will "
        "[tell you|say] when.",
        "We need no new catalog until [the fall|next year], as our old one still [listed|showed] the parts on {ref}.",
        "[Could|Would] you [skip|leave off] our copy of the catalog this year, as {ref} was done from the "
        "[PDF|website]? It is only to save paper.",
    ),
)
WANTED_AGAIN = Saying(
    "Things have [changed|moved on] here, and we want the order after all. Please [go ahead with|process] it[ now|].",
    "[Forget|Ignore] what I asked about the order, please. It stands, and we need it [as soon as you can|right away].",
    "[Good news|A change of plan]: the [project|job] is back on, so do [send|supply] the goods as first ordered.",
    "I [spoke|wrote] too soon. We would like [everything on it|those parts] [now|without delay], just as we ordered.",
    idle=(
        "Things have [changed|moved on] here, and we want the paper catalog as well as the PDF. Please [include|send] "
        "it with the next mailing.",
        "[Forget|Ignore] my note on the catalog, please. The PDF is hard to read, and we will take it on paper "
        "[as soon as it is printed|after all].",
        "[One small thing|A change of mind]: the [workshop|foreman] is keen on the paper catalog, so do [mail|post] it "
        "as usual.",
        "I [spoke|wrote] too soon. We would like the [new|printed] catalog [now|this year], as the PDF is only "
        "[on one computer|in our office].",
    ),
)
PRICE_APPROVED = Saying(
    "The [special|low] price for {party} on {reference} has my [approval|blessing].",
    "I am [happy|content] with the discount that {party} get on {reference}, as it wins us their [second plant|summer "
    "business].",
    "{party} may have {reference} at the [figures|rates] that are keyed, [far|well] below list though they are. I "
    "[approve|sign off on] that.",
    "Yes to the [deep cut|reduction] on {reference} for {party}[, this once|, to match a rival|].",
    idle=(
        "The [scan|PDF] of {ref} for {party} has gone in my [own files|visit notes].",
        "I am [happy|pleased] with the marks that {party} have given us on the survey, as they praise our "
        "[phone service|new website].",
        "{party} may have their next meeting with us at {site}, [far|a long drive] though it is. I "
        "[have booked|will find] the room.",
        "Glad to be [visiting|meeting] {party} on {weekday}[, for once|, to see their plant|, to say hello].",
    ),
)
EXCESS_AGREED = Saying(
    "I can live with {party} going that little over their limit, if the order is otherwise in order.",
    "The small excess for {party} is fine by me. The other checks still apply.",
)
EXCESS_REFUSED = Saying(
    "No, {party} must pay something first. Leave it as a draft.", "Not for {party}, sorry. They stay within the limit."
)

ORDER_TALK: Topics = (
    Letter(
        "orders",
        "Customer Service Agent",
        "Order {reference}",
        "[Here is|We enclose] our order {reference}, which we make {total} before tax.",
        opens=True,
    ),
    Letter(
        "orders",
        "Customer Service Agent",
        "Order {reference}",
        "Which of your offices keeps the papers for {reference}, the one for {total}? It is for our contact list.",
        "All of them are kept at Dayton.",
    ),
    Letter(
        "orders",
        "Customer Service Agent",
        "Order {reference}",
        "{reference} was the first from our new purchasing [system|software], so forgive its [layout|odd print].",
    ),
    Remark("sales", "Account Manager", "It was their new [buyer|plant manager] who sent {reference} from {party}."),
    Remark("receivables", "Credit Manager", "I have {party} down for their yearly review in [June|July|September]."),
)
