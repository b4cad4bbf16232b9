"""What customers ask of support, and what is said about it. No request begins with a name."""

from dataclasses import replace

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

from .everyday import FROM_OUTSIDE

BALANCE = Saying(
    "[Could|Can] you tell us how much is still to pay on {invoice}? We want to [clear|settle] it [this week|soon].",
    "Our books and yours [seem to|may] differ. What do you have [outstanding|open] on {invoice} [today|now]?",
    "Please [let me know|send me] the [balance|amount due] of {invoice}, after what we have [paid|sent] so far.",
    "I need the [exact|current] sum that we still owe on {invoice} for our [month end|next check run].",
)
CONTESTED = Saying(
    "We [contest|dispute] {invoice}, as a whole [carton|pallet] that it bills for never [reached us|came].",
    "We do not accept {invoice} as it stands: our [stores|people] [cannot find|never had] half of the goods.",
    "The prices on {invoice} are not the ones [agreed|quoted], and we [refuse|decline] to pay the rest of it.",
    "Please [note|record] our [formal|written] objection to {invoice}, which charges for more than was [delivered|"
    "ordered].",
)
CANCEL = Saying(
    "Please cancel our order {reference}, as the [project|job] has been [shelved|dropped|put out to somebody else].",
    "We no longer [need|want] the goods on our order {reference}. [Could|Can] you [cancel it|call it off]?",
    "We wish to withdraw {reference} [altogether|in full], having [bought elsewhere|lost the contract].",
    "Do not [send|supply] anything on {reference}; please [strike it out|take it off your books] [for good|entirely].",
)
CHANGE = Saying(
    "On our order {reference}, please [make the quantity|put the number up to] {count} [in all|altogether].",
    "[Could|Can] you [change|amend] our order {reference} so that it is for {count} [units|pieces]?",
    "We [ordered too few|miscounted] on {reference}, and [need|want] a total of {count} [instead|on it].",
    "Please [raise|increase] {reference} to {count} [units|pieces], [leaving the rest as it is|at the same price].",
)
QUOTE = Saying(
    "What would you [charge us|ask] for {count} of the {product}, delivered [next month|in May|to our plant]?",
    "We would like a [quotation|quote] for {count} of the {product}[, please|, when you can].",
    "Please [send|give] us your best [price|offer] on {count} of the {product}[ for a new job|].",
    "We are [costing|planning] a job that needs {count} of the {product}, and [would welcome|need] a figure from you.",
)
INJURY = Saying(
    "One of the units on {invoice} [broke apart|shattered] in use. Our [fitter|foreman] was beside it, and needed "
    "[stitches|an ambulance].",
    "A part from {invoice} [gave way|failed] on the line. An operator was close by, and is off work with a [broken "
    "finger|burnt hand].",
    "Something that you supplied on {invoice} [snapped|burst] under load, and a piece [cut|bruised] our apprentice's "
    "[arm|face].",
    "We have had a [failure|breakage] among the goods on {invoice}. It [cost us a shift|stopped the line], and put one "
    "of our people in [hospital|a sling].",
)
FAULT = Saying(
    "One of the units on {invoice} [broke apart|shattered] in use. Our [fitter|foreman] was beside it, but [did not get"
    " a scratch|needed no ambulance, being quite unhurt].",
    "A part from {invoice} [gave way|failed] on the line. An operator was close by, and [luckily came to no harm|was "
    "not touched].",
    "Something that you supplied on {invoice} [snapped|burst] under load, and a piece [just|narrowly] missed our "
    "apprentice's [arm|face].",
    "We have had a [failure|breakage] among the goods on {invoice}. It [cost us a shift|stopped the line], though none "
    "of our people was [hurt|near it].",
)
THANKS = Saying(
    "Just to say that the goods on {invoice} were [exactly right|just the thing]. We need nothing [further|more].",
    "Our [stores|fitters] asked me to thank you for the [packing|quick delivery] on {invoice}. That is all.",
    "We were [very pleased|delighted] with how {invoice} was [handled|looked after]. No [reply|answer] is needed.",
    "My compliments to whoever [picked|packed] the order on {invoice}, which was [perfect|faultless].",
)
SUBJECTS = ("A request", "Our account", "From {party}", "For your attention", "Recent order")

OTHER_INVOICE = Saying(
    "Sorry, I gave you the wrong number. The [invoice|bill] that I am asking about is {invoice}[, not that| instead|].",
    "I [mistyped|misread] the reference: it is {invoice} whose [balance|open amount] we [need|want].",
    "Please [answer|give the figure] for {invoice}, and [forget|never mind] the one that I [named|quoted] before.",
    "[My question|What I asked] should have been about {invoice}. [Apologies|Sorry] for the [muddle|confusion].",
)
SAME_INVOICE = Saying(
    "Sorry, I thought I gave you the wrong number, but {invoice} is indeed the [one|right one][, so carry on|].",
    "I [wondered|was asked] if I had [mistyped|misread] the reference, but it is {invoice} that we [need|mean].",
    "Please [answer|give the figure] for {invoice}, just as I [asked|wrote] [before|at first].",
    "[My question|What I asked] is still about {invoice}, whatever my colleague [told you|said] [by phone|today].",
)
TAKEN_BACK = Saying(
    "Please [disregard|ignore] my request. It was a [mix-up|muddle] at our end, and everything can stay as it [was|"
    "is].",
    "I [spoke|wrote] too soon, so I take back what I asked. Nothing needs [doing|changing] after all.",
    "My [manager|director] has overruled me, and we [retract|withdraw] that mail. Leave [things|it all] as before.",
    "The [error|mistake] was ours, so do not act on what I [sent|wrote] [earlier|yesterday].",
)
REPEATED = Saying(
    "There was talk of a [mix-up|muddle] at our end, but please do not [disregard|ignore] my request. It [stands|"
    "holds].",
    "I wondered if I [spoke|wrote] too soon, but I have [checked|made sure], and it is as I [said|put it].",
    "My [manager|director] has backed me, and we [repeat|stand by] what I asked in that [mail|message].",
    "There was no [error|mistake] on our side, so do act on what I [sent|wrote] [earlier|yesterday].",
)
RECOUNT = Saying(
    "I have checked with our [planner|engineer], and the quantity that we [want|need] is {count}[ units|].",
    "The [final|right] [number|total] for that order is {count}[, whatever I said before|].",
    "Having [measured up|counted] again, we would like {count} [pieces|units] [in all|altogether].",
    "Please [go by|work to] {count} as the [full|whole] number of units on the order.",
)
CHECK_CAME = Saying(
    "A check for {amount} [came|arrived] from {party} for {invoice}. Not [keyed|entered] yet; it leaves {left} [to pay|"
    "owing].",
    "I banked {amount} from {party} against {invoice}, and will [key|post] it [on Friday|later]. That brings it down to"
    " {left}.",
    "{party} have paid [another|a further] {amount} on {invoice}, which the [ledger|system] does not show, so only "
    "{left} is really [open|due].",
    "The true [balance|remainder] of {invoice} is {left}, as {amount} from {party} is [in the bank|with us] but not "
    "[booked|posted].",
)
CHECK_MISREAD = Saying(
    "I misread the [stub|slip]: that [check|remittance] was another customer's[, not theirs|].",
    "Wrong payer, [sorry|my fault]. They [sent|have paid] nothing [more|new].",
    "[Forget|Ignore] that payment on the invoice, which [belongs to|was for] a different account. The [ledger|system] "
    "is right.",
    "The bank has [returned|bounced] their [check|payment], so the balance is [as keyed|unchanged].",
)
CHECK_CLEARED = Saying(
    "Their [check|payment] has [cleared|gone through][, all of it| now|].",
    "The bank [shows|has] their money [on|in] our account[ now| today].",
    "I [wondered|was asked] if it was another customer's, but the [stub|slip] is [clearly|certainly] theirs.",
    "Still not [keyed|posted], but the funds are [good|ours][, so go by my figure|].",
)
LEFT_DOCK = Saying(
    "The goods for {party}, {order}, went out on the [early|noon] truck. I have not [keyed|entered] the shipment "
    "[yet|so far].",
    "The [carrier|driver] has [collected|picked up] {order} for {party}, though the [system|screen] does not show it "
    "yet.",
    "{order} has left [our dock|the building] for {party}, [ahead of|without] its [paperwork|shipment record].",
    "We [loaded|dispatched] all of {order} for {party} and waved it off. The [keying|record] [will follow|is behind].",
)
STILL_HERE = Saying(
    "Wrong [pallet|crate], sorry. Theirs is still [on the rack|in the bay][, untouched|].",
    "No, [that was|the truck took] another order. This one [is here|has not moved].",
    "I [mixed up|misread] the [labels|dockets]: their goods never [left|went out].",
    "[Correction|My mistake], the [load|shipment] for them is [sitting|waiting] at our dock after all.",
)
ON_THE_ROAD = Saying(
    "The [driver|carrier] says that the [load|shipment] is [halfway|nearly] there.",
    "I have the signed [collection note|docket] for [those goods|that order][ on my desk|].",
    "I [checked|made sure] that it was not another [pallet|order], and theirs has [gone|left].",
    "[Tracking|The carrier's site] [shows|has] their goods [on the highway|at the next depot].",
)
TAKEN_OVER = Saying(
    "I am [dealing with|handling] the latest mail to support from {party} myself, so leave that one [to me|alone].",
    "I have taken over what {party} just asked of [support|the inbox], and will [see it through|answer them].",
    "Nobody [touch|act on] the [request|message] from {party} in the support inbox, please: it is [mine|with me] now.",
    "{party} have written in about their order, and I will [look after|settle] that [personally|myself], start to "
    "finish.",
)
HANDED_BACK = Saying(
    "I will not get to their [request|mail] after all. Back to [the inbox|support], [please|with apologies].",
    "Change of plan: [support|the team] can [do|handle] their [request|mail][ as usual|].",
    "I have been called away, and have done nothing about their order, so [whoever clears the inbox|support] should "
    "[take it|pick it up].",
    "I am [handing|giving] that customer's [matter|request] back, [untouched|unanswered].",
)
IN_HAND = Saying(
    "I have a [call|meeting] with them about their [request|order] [this afternoon|tomorrow].",
    "Still [on|busy with] their [request|mail], and [nearly there|making progress].",
    "I thought of [handing|giving] that customer's [matter|request] back, but will [keep|finish] it.",
    "No change of plan: [support|the team] can leave their [order|mail] [to|with] me.",
)
ASSIGNED = Saying(
    "From now on {name} [looks after|handles] {party}, [quotations|quotes] and all.",
    "The account of {party} [should be|sits] with {name} from [today|now on], including any [quotations|pricing "
    "requests].",
    "I am [giving|handing] {party} to {name}, who [takes|owns] whatever they want [priced|quoted].",
    "{name} is the [new|named] account manager for {party}[, as of today|, with immediate effect|].",
)
AGREED = Saying(
    "We can let {number} go, if it can still be cancelled.", "No objection from me to cancelling {number} now."
)
REFUSED = Saying(
    "No, {number} stands. The goods were bought in for it.", "Do not cancel {number}; they are bound to it."
)

ABOUT_A_CUSTOMER: Topics = (
    Remark("sales", "Account Manager", "Had lunch with {party}. They are extending their [plant|offices] next year."),
    Remark("service", "Customer Service Manager", "We got [nine|eight|seven] out of ten from {party} in the survey."),
    Remark("warehouse", "Inventory Clerk", "Drivers going to {party} should use the [north|back] gate from now on."),
    Remark("receivables", "Accounts Receivable Clerk", "I sent {party} their statement for [January|February] again."),
    Remark("sales", "Sales Manager", "Is {party} coming to the trade fair?", "Account Manager", "Yes, two of them."),
)
FROM_A_CUSTOMER: Topics = tuple(
    replace(one, mailbox="orders") for one in FROM_OUTSIDE if isinstance(one, Letter) and "ref" not in one.fields
)
"""Idle mail goes to another mailbox, as in support's it would be a matter of its own."""
