"""What is said about customers' accounts: their checks, their debts, their orders and their rebates."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

from .invoices import CUSTOMER_INVOICE
from .invoices import RECEIVABLES as CLERK

CHECK_RETURNED = Saying(
    "The bank has [sent back|returned] check {reference} from {party} unpaid[, marked refer to drawer|, with no funds "
    "behind it|].",
    "[This morning's|Today's] returns list has {reference} from {party} on it[, for lack of funds|, as unpaid].",
    "[Bad news|I am afraid that there is trouble] from the [bank|lockbox]: {reference} from {party} has [bounced|been "
    "dishonoured].",
    "We [will not be getting|have lost] the money on {reference}, as the bank of {party} [refused|would not honour] "
    "it.",
)
RETURN_STANDS = Saying(
    "I [rang|asked] the bank, and they have taken the money [back out|off our account][ already|].",
    "The bank will not [present|try] that check again[, so the return is final|, so it stays unpaid].",
    "I [wondered if|hoped that] I had misread the list, but [it is|that is] [their check|our item], and it did bounce.",
    "[The statement|Our account] now shows the [reversal|debit], so that money is [gone|not ours].",
)
RETURN_MISTAKEN = Saying(
    "The bank has [corrected itself|apologised]: the returned item was another firm's, and ours [has cleared|is good].",
    "I [misread|mixed up] the list, sorry. That check [cleared|was paid], and the money is [ours|in our account].",
    "[False alarm|Ignore what I said] about the [bounce|return]. It was the bank's [error|slip], and we keep the "
    "funds.",
    "[The statement|Our account] shows no [reversal|debit] after all, and the branch confirms that it was [honoured|"
    "paid].",
)

# Applying cash.

CORRECTED = Saying(
    "We put the wrong [number|invoice] on check {reference}. It is [meant|really] for {number}[, which is for the same "
    "amount|].",
    "The stub of {reference} is [mistaken|wrong]: please [set|put] the money against {number} instead.",
    "Whatever our [remittance|slip] says, {reference} [should pay|is to settle] {number}[ and nothing else|].",
    "[My colleague|Our system] [quoted|picked] the wrong bill when we sent {reference}. Please use it for {number}.",
)
AS_FIRST_SENT = Saying(
    "Please [ignore|disregard] my correction. The [stub|remittance] was right [after all|as it was].",
    "I was looking at the wrong [line|page] of our ledger, so please [go by|follow] the [stub|slip] as we sent it.",
    "[Sorry for the muddle|My apologies]: the check should pay the invoice that [it names|is printed on it], and not "
    "the [other one|one in my mail].",
    "Do not [move|redirect] that [payment|money] after all. What we first [wrote|put] on it stands.",
)
ADVISED = Saying(
    "Our check {reference} is made up of {part} [towards|for] {first} and the [remainder|rest] for {second}[, with our "
    "thanks|].",
    "[Advice|Remittance details] for {reference}: please put {part} on {first} and [what is left|the balance] on "
    "{second}.",
    "When {reference} [reaches you|comes in], {first} should get {part} of it, and {second} [all the rest|whatever "
    "remains].",
    "We are [settling|clearing] {second} with {reference}, [which also has|and have added] {part} [on account of|as "
    "part of] {first}.",
)
DEDUCTED = Saying(
    "We have [kept|held] {amount} back from {number}, as some cartons were [crushed|soaked] and we do not accept that "
    "we owe it.",
    "You will find us {amount} short on {number}. We were [quoted|promised] a lower price, and [contest|dispute] the "
    "difference.",
    "Our payment for {number} [leaves out|is less] {amount} for goods that never came, which we [refuse|decline] to "
    "pay[ for|].",
    "{number} is {amount} too high by our [reckoning|records]. We [object to|reject] that part, and have [paid|sent] "
    "only the rest.",
)
REST_ACCEPTED = Saying(
    "Our [buyer|manager] tells me that your invoice is right after all. The rest will [be in our next run|follow]"
    "[ shortly|].",
    "We have [looked again|checked] and drop [the point|our objection]. We owe the difference, and will send it [next "
    "month|soon].",
    "The deduction was our [mistake|error], so [expect|you will get] the [balance|missing sum] in a later check.",
    "We no longer [question|contest] any of that bill, and [accept|agree] that what we held back is [due|yours].",
)
DEPOSIT = Saying(
    "Check {reference} has [an extra|a further] {amount} in it, as a deposit on an order that we will place [in May|"
    "soon].",
    "We [added|have added] {amount} to {reference} as an advance on [next month's|a summer] order, which is still to "
    "come.",
    "The {amount} over on {reference} is [meant|intended] for goods that we have not ordered yet, so please [keep|hold]"
    " it [until then|on account].",
    "{reference} is {amount} more than the invoice[ on purpose|]: that is a [prepayment|down payment] for our next "
    "[project|job], not yet billed.",
)
EXTRA_TOWARDS = Saying(
    "Check {reference} has [an extra|a further] {amount} in it, which is a first [part|instalment] of {number}.",
    "We [added|have added] {amount} to {reference} as an advance on {number}[ while we had the cash|].",
    "The {amount} over on {reference} is [meant|intended] for {number}, so please [put|set] it [there|against that].",
    "{reference} is {amount} more than the invoice[ on purpose|]: that is [something|a payment] [towards|on] {number}.",
)
REISSUE_ASKED = Saying(
    "[Could|Would] you reissue {number} with our new [department's name|cost code] on it? We will pay it either way.",
    "Our auditors would like {number} made out afresh to our [head office|main site], if you can. [Payment is not held "
    "up|We will pay regardless].",
    "If it is [no trouble|easy], please [replace|redo] {number} with one that shows our [plant|branch] number. The sum "
    "is not in question.",
    "{number} [has|carries] our old [street|floor] on it. A new one would be [welcome|nice], though we will not wait "
    "for it to pay.",
)
DIRECTED = Saying(
    "When check {reference} from {party} is [applied|dealt with], put it on {number} [whatever the stub says|regardless"
    " of their remittance].",
    "I want {reference} from {party} [set against|used for] {number}, and not the one that they [quote|name].",
    "[Never mind|Ignore] what {party} wrote on {reference}: [all of it|the money] [goes|is to go] to {number}.",
    "{number} is the invoice that {reference} from {party} [should|must] [clear|settle], [please|in spite of their "
    "slip].",
)
WAIVED = Saying(
    "No fee for {party} over check {reference}, please. It is their first [slip|lapse] [in years|with us|ever].",
    "Let us not charge {party} [anything|a cent] for the return of {reference}; they [warned us|have apologised].",
    "I am [waiving|dropping] the [usual|returned-check] [charge|fee] for {party} on {reference}.",
    "{party} are [let off|excused] the penalty on {reference}[ this once|, as they are good customers|].",
)

CHECK_POSTED: Topics = (
    Letter(
        "billing",
        CLERK,
        "Check {reference}",
        "Our check {reference} for {total} [went in the post|is on its way] to your lockbox, and should be with you "
        "[in three or four days|by the middle of next week].",
        opens=True,
    ),
    Letter(
        "billing",
        CLERK,
        "Our payment",
        "Is the lockbox address still the one that you print at the foot of your letters? Check {reference} for {total}"
        " has gone there, as ours always have.",
        "Yes, the address has not changed, and the bank empties the lockbox every working day.",
        opens=True,
    ),
)
CHECK_SEEN: Topics = (
    Remark("receivables", "Account Manager", "I hear from {party} that {reference} is from their new checkbook."),
    Remark(
        "receivables",
        "Controller",
        "The bank's [scan|image] of check {reference} from {party} came [upside down|twice], so I have [asked for "
        "another|tidied the folder].",
    ),
    Remark(
        "receivables",
        "Controller",
        "I [had|put] the wrong [town|contact] for {party} beside {reference} in my own cash sheet. [My slip|Sorry].",
    ),
    Remark("receivables", "Credit Manager", "I see from {reference} that {party} have a new [signatory|logo]."),
)

# Collections.

PROMISED = Saying(
    "We are sorry that {number} is [late|overdue]. You will have all of it on {day}[, without fail|, I promise|].",
    "I have had {number} put in our [payment|check] run of {day}, and [give you my word on that|guarantee it].",
    "We [undertake|commit] to [settle|pay] {number} in full on {day}.",
    "[Count on|You can rely on] getting the [whole|balance] of {number} on {day}[, as our director has signed it off|"
    "].",
)
CONTESTED = Saying(
    "We do not accept {number}: it bills more [units|cartons] than we [signed for|received], and we will not pay it as "
    "it stands.",
    "We [contest|dispute] {number}, as the prices on it are not those that we were [quoted|promised].",
    "{number} is wrong, [in our view|by our records], since it charges for goods that we never [ordered|had]. We "
    "[refuse|reject] it.",
    "Please take this as our [formal|written] objection to {number}, which [overstates|doubles] what was [delivered|"
    "agreed].",
)
CONCEDED = Saying(
    "We have found the [paperwork|delivery slip], and your invoice is right. Please [disregard|forget] our [objection|"
    "complaint].",
    "Our [buyer|storeman] has put me right, so we no longer have any [quarrel with|doubt about] [that bill|the "
    "charge].",
    "The [error|mistake] was at our end, and we [withdraw|drop] the dispute[, with apologies|].",
    "[Having checked|On a second look], we [accept|agree with] the amount [as billed|in full].",
)
SPARED = Saying(
    "Please send {party} no [notices|dunning letters] until after {day}. I am talking to their [owner|bank].",
    "I do not want {party} [chased|pressed for money] up to and including {day}, while we discuss [next year's business"
    "|a new contract].",
    "[Leave|Keep] {party} out of [collections|the dunning rounds] through {day}[, please|].",
    "{party} [get|are to have] a [break|rest] from our overdue letters until the end of {day}.",
)
WIRE_IN = Saying(
    "The bank's file has a [wire|transfer] from {party} for the whole of {number}. I will [key|enter] it [tomorrow|"
    "later].",
    "Money is in from {party}, [paying|settling] {number} in full. I have not had time to [book|post] it.",
    "{party} have [just|now] paid all of {number}; it is [on our statement|in the bank] but not yet in the [ledger|"
    "system].",
    "{number} is covered: the full sum [landed|arrived] from {party} [this morning|a moment ago], still to be keyed.",
)
FINAL_AGREED = Saying(
    "A final notice to {party} is fine by me, if the usual checks say that one is due.",
    "I have no objection to a final notice for {party}, provided that it is otherwise in order.",
)
FINAL_REFUSED = Saying(
    "No final notice to {party} this round, please. I am seeing them on Friday.",
    "Not yet. I would like to ring {party} myself before it comes to that.",
)

# Releasing orders.

NEW_LIMIT = Saying(
    "Having seen the latest [accounts|figures] of {party}, I am making their limit {amount} from today. [Not keyed yet|"
    "The system will catch up].",
    "The credit [limit|line] for {party} is {amount} from now on, whatever the [system|screen] still shows.",
    "{party} may owe us up to {amount} [in all|altogether] and no more, [as of now|starting today]. That replaces their"
    " old [ceiling|figure].",
    "I have [reset|changed] how much credit we [give|allow] {party}: [it is now|the new total is] {amount}.",
)
WIRE_RECEIVED = Saying(
    "A [wire|transfer] of {amount} from {party} is on [this morning's|today's] statement. I have yet to [key|post] it.",
    "Our bank shows {amount} in from {party} today, which I will [book|enter] [this evening|tomorrow].",
    "{party} said that they had sent {amount}, and [it has arrived|so they have: it is in our account]. [Not keyed "
    "yet|The ledger does not have it yet].",
    "I [looked|checked] for the {amount} from {party}, and the money is [there|with us], though not yet [booked|in the "
    "system].",
)
WIRE_EXPECTED = Saying(
    "A [wire|transfer] of {amount} from {party} is [meant|said] to be on its way, but it is not on [the|today's] "
    "statement.",
    "We are told to expect {amount} from {party} [today|this week]. Our bank shows nothing [so far|yet].",
    "{party} [said|say] that they have sent {amount}, [but it has not arrived|though there is no sign of it].",
    "I [looked|checked] for the {amount} from {party}, and the money is not [there|with us][ yet|, for all their "
    "promises].",
)
WITHDRAWN = Saying(
    "Please cancel our order {reference}. The [project|job] that it was for has been [dropped|shelved|called off].",
    "We no longer [need|want] the goods on {reference}, so please take it off your [books|system].",
    "We are withdrawing {reference} [for good|altogether], as we have [bought elsewhere|lost the contract].",
    "[Scrap|Strike out] {reference}, [please|if you would]: we will not be taking [any of it|those parts] after all.",
)
POSTPONED = Saying(
    "Please do not go ahead with {reference} until you hear from us. We still [want|need] it, but the [site|line] is "
    "not ready.",
    "Keep our order {reference} on file, but do not [process|release] it yet. We will [tell you|say] when.",
    "We need to [pause|put off] {reference} [for now|until further notice], without cancelling it.",
    "[Could you|Please] [park|hold] {reference} until we give the word, as our [stores are full|budget is frozen]? It "
    "is only a delay.",
)
WANTED_AGAIN = Saying(
    "Things have [changed|moved on] here, and we want the order after all. Please [go ahead with|process] it[ now|].",
    "[Forget|Ignore] what I asked about the order, please. It stands, and we need it [as soon as you can|right away].",
    "[Good news|A change of plan]: the [project|job] is back on, so do [send|supply] the goods as first ordered.",
    "I [spoke|wrote] too soon. We would like [everything on it|those parts] [now|without delay], just as we ordered.",
)
PRICE_APPROVED = Saying(
    "The [special|low] price for {party} on {reference} has my [approval|blessing].",
    "I am [happy|content] with the discount that {party} get on {reference}, as it wins us their [second plant|summer "
    "business].",
    "{party} may have {reference} at the [figures|rates] that are keyed, [far|well] below list though they are. I "
    "[approve|sign off on] that.",
    "Yes to the [deep cut|reduction] on {reference} for {party}[, this once|, to match a rival|].",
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

# Rebates.

NET_PRICED = Saying(
    "The deal with {party} on {number} is a net one, so that invoice [does not qualify|is no qualifying purchase] "
    "for rebate.",
    "[Leave|Keep] {number} out of the rebate for {party} [altogether|entirely]. They had [project|special] terms on it "
    "instead.",
    "{party} got their discount up front on {number}, so it [counts|is to count] for nothing under their [quarterly|"
    "volume] agreement, [target included|not even towards the target].",
    "I am [excluding|striking] {number} from the [qualifying purchases|purchases that qualify] of {party}[, as agreed "
    "with them|].",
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

CASH_TOPICS, REBATE_TOPICS = (*CHECK_POSTED, *CHECK_SEEN, *CUSTOMER_INVOICE), (*REBATE_TALK, *CUSTOMER_INVOICE)
