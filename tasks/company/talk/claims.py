"""What is said about customers' claims."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

AGREEMENT = Saying("Warranty claims may be filed within {days} days of the invoice date, in place of the usual period.")
LATE_ACCEPTED = Saying(
    "I know that {number} from {party} came in after the [period|deadline]. [Treat|Count] it as filed in time.",
    "Let us overlook the [date|delay] on {number} from {party} [this once|as a favour]; the rest of the rules [apply as"
    " usual|still hold].",
    "I am [waiving|setting aside] the time limit for {party} on {number}[, and only that|, but nothing else].",
    "{party} were [slow|late] with {number}, but I [accept|allow] it as if they had not been. [Judge|Decide] it on its "
    "merits.",
)
RECOUNTED = Saying(
    "We have been through the whole [batch|delivery] on {number}, and the number of bad [units|pieces] is {count}[ in "
    "all|].",
    "Our [stores|people] have counted again for {number}: {count} units are affected [altogether|in total].",
    "The [final|right] quantity for {number} is {count}, [whatever our form says|now that everything is unpacked].",
    "Please [take|read] {number} as being for {count} [pieces|items], which is what [a full check|our inspector] "
    "found.",
)
WANTS_UNITS = Saying(
    "On {number}, we would [rather have|prefer] new [units|ones] [and not the money|over a refund].",
    "Please settle {number} by sending replacements, as we still [need|have a use for] the [parts|goods].",
    "A credit is no [use|help] to us on {number}; what we [want|ask for] is the same [goods|parts] again.",
    "[Could|Would] you [swap|exchange] the bad [pieces|items] on {number} for good ones, in place of paying us back?",
)
WANTS_MONEY = Saying(
    "On second thoughts, we have bought them [locally|elsewhere], so please [just refund|repay] {number} instead.",
    "[Forget|Never mind] the replacements for {number}; the job is [over|finished], and we would like the [money|"
    "cash].",
    "New [goods|parts] are no [use|help] to us on {number} any more. What we [want|ask for] now is to be paid back.",
    "We have changed our [minds|plans] about {number}, and would [rather have|prefer] a [refund|credit].",
)
WITHDRAWN = Saying(
    "Please drop {number} [altogether|entirely]. The bad [units|parts] turned out to be from another [supplier|firm].",
    "We withdraw {number}[, with apologies|]. We had [mixed|muddled] your goods up with [somebody else's|a rival's].",
    "{number} should never have been [filed|sent], and we are not [pursuing|going on with] it[ any further|].",
    "You can [close|tear up] {number}: we [ask for|want] nothing from you on it [after all|now].",
)
UPHELD = Saying(
    "We nearly dropped {number}, thinking that the bad [units|parts] were from another [supplier|firm], but they are "
    "yours[ all right|].",
    "Somebody here wanted to withdraw {number} over a [mix-up|muddle] of goods. We have [checked|looked], and it "
    "[stands|is sound].",
    "{number} was rightly [filed|sent], whatever you may have heard, and we are [pursuing|going on with] it.",
    "Do not [close|tear up] {number}: we still [ask for|want] what is due on it[, in full|].",
)
MISUSED = Saying(
    "Looked over the units on {number} from {party}. They all arrived [sound|whole], and were [wrecked|ruined] on their"
    " [site|own floor].",
    "Examined the goods on {number} from {party}: every one was delivered in good order, and [spoilt|broken] by their "
    "[people|fitters].",
    "I have had the pieces from {number} on the bench, and {party} did [all the damage|all of that] themselves, [with a"
    " hammer|by leaving them outside] after delivery.",
    "My inspection of {number} finds no [fault|defect] of ours or the carrier's. {party} [abused|mishandled] [the lot|"
    "every unit].",
)
NOT_MISUSED = Saying(
    "I had the wrong [box|tray] on the bench. Theirs were [bad|damaged] before they ever [touched|used] them.",
    "I take [that finding|my verdict] back: the [tags|labels] were swapped, and this customer did nothing [to theirs|"
    "wrong].",
    "[A second look|The maker's engineer] [shows|says] that I was wrong, and the customer is not [to blame|at fault].",
    "[Sorry|Correction]: the harm was [done|there] before the goods reached them, [just as they say|as claimed].",
)
STILL_MISUSED = Saying(
    "Had a second look [under the lamp|with a glass], and I am [sure|certain] that they did it [themselves|on site].",
    "The maker's [engineer|rep] [agrees with|backs] my [finding|verdict][ on every unit|].",
    "I [wondered|was asked] if the [tags|labels] were swapped, but no: the customer is [to blame|at fault].",
    "[To confirm|No doubt about it], the harm was [done|caused] after the goods [reached them|were delivered].",
)
CARRIER_PAID = Saying(
    "The [carrier|trucking firm] has now paid us in full for the goods on {number}[, so you have that for your file|, "
    "as you may have heard|].",
    "For your [records|file], the haulier's insurer has sent us the [whole|entire] value of the units on {number}.",
    "We also claimed from the [freight company|shipper] for {number}, and their check for [all of it|the whole loss] "
    "has [cleared|come].",
    "Our loss on {number} has been [made good|covered] to the last cent by [the people who delivered it|the transport "
    "insurers].",
)
CARRIER_REFUSED = Saying(
    "The [carrier|trucking firm] has now refused to pay us for the goods on {number}[, so you have that for your file|,"
    " as you may have heard|].",
    "For your [records|file], the haulier's insurer will send us nothing for the units on {number}[ after all|].",
    "We also claimed from the [freight company|shipper] for {number}, and they have [turned us down|said no][ flat|].",
    "Not a cent of our loss on {number} has been [made good|covered] by [the people who delivered it|the transport "
    "insurers].",
)
AGREED = Saying(
    "The size of {number} is fine by me, if it is otherwise in order.",
    "No objection to the value of {number}, so decide it by the usual rules.",
)
TO_WAIT = Saying("Leave {number} open for now. I want to ring them first.", "Not yet. Keep {number} open this week.")

HANDLER = "Claims Handler"
ABOUT_A_CLAIM: Topics = (
    Letter("claims", HANDLER, "Claim {number}", "Is {number} filed under {invoice} at your end?", "Yes, it is."),
    Letter(
        "claims",
        HANDLER,
        "Claim {number}",
        "Our office is shut on {weekday}, should you ring about {number}, but the mail is read as usual.",
    ),
    Letter(
        "claims",
        HANDLER,
        "Claim {number}",
        "Your form for {number} [timed out twice|was easy] as we filled it in, which we mention in case it helps.",
    ),
    Remark("service", "Account Manager", "I saw {party} today. They mentioned {number}, but were friendly about it."),
    Remark(
        "service",
        "Customer Service Manager",
        "Which invoice is {number} from {party} on? It is for my report.",
        HANDLER,
        "It is on {invoice}.",
    ),
    Remark("warehouse", "Receiving Clerk", "A box from {party} is on the returns shelf, marked {number}."),
)
