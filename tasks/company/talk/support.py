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
    idle=(
        "[Could|Can] you tell how long the portal is going to stay slow? We can still open {ref}, but it takes [a "
        "while|ages].",
        "Our portal login is still very slow on {ref}. What do you think is [causing|behind] it[ today| now]?",
        "Please let me mention how slow the portal was to [open|show] {ref}, after [weeks|months] of working so well.",
        "I am finding that the portal is slow on our [computers|laptops], though we can still [open|read] {ref}.",
    ),
)
CONTESTED = Saying(
    "We [contest|dispute] {invoice}, as a whole [carton|pallet] that it bills for never [reached us|came].",
    "We do not accept {invoice} as it stands: our [stores|people] [cannot find|never had] half of the goods.",
    "The prices on {invoice} are not the ones [agreed|quoted], and we [refuse|decline] to pay the rest of it.",
    "Please [note|record] our [formal|written] objection to {invoice}, which charges for more than was [delivered|"
    "ordered].",
    idle=(
        "We [plan|have decided] to skip the feedback survey on {ref}, as it is a long one that we never [finish|get "
        "through].",
        "We do not answer surveys, so the one on {ref} is still blank: our [people|staff] [cannot find|never have] the"
        " time.",
        "The survey questions on {ref} are not [quick|short] ones, and we [prefer not|do not plan] to fill in the rest"
        " of them.",
        "Please [excuse|forgive] our silence on the survey for {ref}, which asks for more time than was "
        "[promised|advertised].",
    ),
)
CANCEL = Saying(
    "Please cancel our order {reference}, as the [project|job] has been [shelved|dropped|put out to somebody else].",
    "We no longer [need|want] the goods on our order {reference}. [Could|Can] you [cancel it|call it off]?",
    "We wish to withdraw {reference} [altogether|in full], having [bought elsewhere|lost the contract].",
    "Do not [send|supply] anything on {reference}; please [strike it out|take it off your books] [for good|entirely].",
    idle=(
        "Please excuse our skipping the survey on {ref}, as [everybody|the team] has been [short of time|tied up|off "
        "on a course].",
        "I am not keen on surveys, and one came for {ref}. [Could|Can] you [excuse|forgive] us this time?",
        "We wish to skip our feedback survey on {ref}, having [done one lately|little time].",
        "Do not [wait for|expect] our survey answers on {ref}; please put it down to [staff holidays|lack of time].",
    ),
)
CHANGE = Saying(
    "On our order {reference}, please [make the quantity|put the number up to] {count} [in all|altogether].",
    "[Could|Can] you [change|amend] our order {reference} so that it is for {count} [units|pieces]?",
    "We [ordered too few|miscounted] on {reference}, and [need|want] a total of {count} [instead|on it].",
    "Please [raise|increase] {reference} to {count} [units|pieces], [leaving the rest as it is|at the same price].",
    idle=(
        "The mail on {ref} had a webinar link, so please expect {several} of our people [on it|to join].",
        "[Could|Can] you fit {several} of our people on the webinar that was [linked|mentioned] in the mail on {ref}?",
        "I am told that the mail on {ref} links to a webinar, and {several} of us [want|hope] to watch it.",
        "Please expect {several} [people|viewers] from here for the webinar, as [advertised|mentioned] in mail on "
        "{ref}.",
    ),
)
QUOTE = Saying(
    "What would you [charge us|ask] for {count} of the {product}, delivered [next month|in May|to our plant]?",
    "We would like a [quotation|quote] for {count} of the {product}[, please|, when you can].",
    "Please [send|give] us your best [price|offer] on {count} of the {product}[ for a new job|].",
    "We are [costing|planning] a job that needs {count} of the {product}, and [would welcome|need] a figure from you.",
    idle=(
        "What would you [suggest|recommend] for parking at the trade fair [next month|in May], as it is our first "
        "visit?",
        "We [enjoyed|liked] your [product|safety] webinar[ very much|]. It was [easy to follow|well run].",
        "Please [give|pass on] our best wishes to the [speaker|trainer] from the [safety|maintenance] webinar[, as it "
        "was very good|].",
        "I am [planning|organising] our open day for suppliers. We [would welcome|hope for] a visit from you [next "
        "month|in the summer].",
    ),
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
    idle=(
        "One of the links in the mail on {ref} [would not open|was blocked] here. Our [technician|help desk] looked "
        "into it, and it is [fine|working] now.",
        "A mail from you on {ref} [landed in|went to] our junk folder. It was spotted by a colleague, and the address "
        "is now on our [safe|allowed] list.",
        "Something in our mail system [sent|set off] an automatic reply on {ref}, and it was left over from my "
        "[vacation|training week].",
        "We have had a [glitch|problem] with our portal login while looking up {ref}. It was only an expired password,"
        " and one of our people has [reset|changed] it.",
    ),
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
    idle=(
        "One of our [clerks|trainees] could not find {ref} on the portal. She was signed in as a guest, but [is set up"
        " properly now|has her own login now, so all is well].",
        "A read receipt for the mail on {ref} [went|was sent] out twice. It is a quirk of our mail program, and [needs"
        " no reply|does no harm].",
        "Something on the portal [logged|signed] me out as I was reading {ref}, but I could get back in from [the "
        "link|my bookmark].",
        "We have had [an update|a change] to our mail system since {ref}. It [shows a new logo|adds a long footer], "
        "though none of our addresses is [different|affected].",
    ),
)
THANKS = Saying(
    "Just to say that the goods on {invoice} were [exactly right|just the thing]. We need nothing [further|more].",
    "Our [stores|fitters] asked me to thank you for the [packing|quick delivery] on {invoice}. That is all.",
    "We were [very pleased|delighted] with how {invoice} was [handled|looked after]. No [reply|answer] is needed.",
    "My compliments to whoever [picked|packed] the order on {invoice}, which was [perfect|faultless].",
    idle=(
        "Just to say that the portal link for {ref} [worked first time|was very handy]. No [login|password] was "
        "needed.",
        "Our [bookkeeper|office manager] asked me to thank you for making {ref} easy to [find|look up] online. That is"
        " all.",
        "We were [glad|pleased] to see how well {ref} shows on the portal. No [reply|answer] is needed.",
        "My compliments to whoever [built|designed] the portal search, which was quick to find {ref}.",
    ),
)
SUBJECTS = ("A request", "Our account", "From {party}", "For your attention", "Recent order")

OTHER_INVOICE = Saying(
    "Sorry, I gave you the wrong number. The [invoice|bill] that I am asking about is {invoice}[, not that| instead|].",
    "I [mistyped|misread] the reference: it is {invoice} whose [balance|open amount] we [need|want].",
    "Please [answer|give the figure] for {invoice}, and [forget|never mind] the one that I [named|quoted] before.",
    "[My question|What I asked] should have been about {invoice}. [Apologies|Sorry] for the [muddle|confusion].",
    idle=(
        "Sorry, I forgot to say that I am asking our help desk about the slow portal. The [ticket|job number] is "
        "{ticket}[, for reference|].",
        "I [asked|rang] our help desk about the portal: it is {ticket} on their [list|system].",
        "Please never mind about the slow portal, as our help desk [is on it|has it] under {ticket}.",
        "[My note|What I wrote] about the portal should have gone to our help desk. [Apologies|Sorry] for the "
        "[noise|bother].",
    ),
)
SAME_INVOICE = Saying(
    "Sorry, I thought I gave you the wrong number, but {invoice} is indeed the [one|right one][, so carry on|].",
    "I [wondered|was asked] if I had [mistyped|misread] the reference, but it is {invoice} that we [need|mean].",
    "Please [answer|give the figure] for {invoice}, just as I [asked|wrote] [before|at first].",
    "[My question|What I asked] is still about {invoice}, whatever my colleague [told you|said] [by phone|today].",
    idle=(
        "Sorry, I thought the portal had [sped up|improved], but it is still slow, so our help desk [has opened|is on]"
        " {ticket}.",
        "I [wondered|was asked] if the slow portal was down to our network, but it is the same from [my phone|our "
        "other site].",
        "Please [quote|mention] our help desk ticket {ticket} if anybody [asks|rings] about the portal.",
        "[My login|The portal] is still slow from here, whatever our help desk [tried|changed] [earlier|today].",
    ),
)
TAKEN_BACK = Saying(
    "Please [disregard|ignore] my request. It was a [mix-up|muddle] at our end, and everything can stay as it [was|"
    "is].",
    "I [spoke|wrote] too soon, so I take back what I asked. Nothing needs [doing|changing] after all.",
    "My [manager|director] has overruled me, and we [retract|withdraw] that mail. Leave [things|it all] as before.",
    "The [error|mistake] was ours, so do not act on what I [sent|wrote] [earlier|yesterday].",
    idle=(
        "Please [expect|look out for] our survey answers after all. It was a [quiet|slow] morning at our end, and the "
        "form is [done|filled in].",
        "I [spoke|wrote] too soon, so I take back what I said about the survey. It was [quick|easy] after all.",
        "My [manager|director] is keen on surveys, and has done that one. It was sent off [earlier|today].",
        "The survey was shorter than I thought, so I am doing it [over lunch|from my phone].",
    ),
)
REPEATED = Saying(
    "There was talk of a [mix-up|muddle] at our end, but please do not [disregard|ignore] my request. It [stands|"
    "holds].",
    "I wondered if I [spoke|wrote] too soon, but I have [checked|made sure], and it is as I [said|put it].",
    "My [manager|director] has backed me, and we [repeat|stand by] what I asked in that [mail|message].",
    "There was no [error|mistake] on our side, so do act on what I [sent|wrote] [earlier|yesterday].",
    idle=(
        "There was talk of a colleague doing our survey answers, but please do not count on it. [Nobody|No one] is "
        "free.",
        "I wondered if I could do the survey from my phone, but I have [tried|looked], and it is just as [long|slow].",
        "My [manager|director] has seen what the survey asks, and we [still prefer|have agreed] to skip it.",
        "There is no need for a survey reminder, so do save it for [next year|the fall].",
    ),
)
RECOUNT = Saying(
    "I have checked with our [planner|engineer], and the quantity that we [want|need] is {count}[ units|].",
    "The [final|right] [number|total] for that order is {count}[, whatever I said before|].",
    "Having [measured up|counted] again, we would like {count} [pieces|units] [in all|altogether].",
    "Please [go by|work to] {count} as the [full|whole] number of units on the order.",
    idle=(
        "I have checked with our [supervisors|team leads], and the head count for the webinar is {several}[ now|].",
        "The [final|latest] head count for that webinar is {several}[, whatever I said before| from our side].",
        "Having asked [around|the team] again, we make it {several} [people|viewers] for the webinar.",
        "Please [take|note] {several} as the number of people joining the webinar from here.",
    ),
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
    idle=(
        "A reminder [came|arrived] from {party} for a W-9 tax form. Not [answered|sent] yet; it just needs "
        "[signing|dating].",
        "I heard from {party} about our W-9 tax form, and will [send|upload] it [on Friday|later]. That is only for "
        "their [records|vendor file].",
        "{party} have asked for [another|a fresh] PDF of our tax form, which their portal does not show, so I am "
        "[sending|uploading] one.",
        "The tax form that {party} hold for us is an old IRS version, but a new one is [nearly ready|on my list], just"
        " not [signed|scanned].",
    ),
)
CHECK_MISREAD = Saying(
    "I misread the [stub|slip]: that [check|remittance] was another customer's[, not theirs|].",
    "Wrong payer, [sorry|my fault]. They [sent|have paid] nothing [more|new].",
    "[Forget|Ignore] that payment on the invoice, which [belongs to|was for] a different account. The [ledger|system] "
    "is right.",
    "The bank has [returned|bounced] their [check|payment], so the balance is [as keyed|unchanged].",
    idle=(
        "I misread the [note|list]: that tax form [query|reminder] was another customer's[, not theirs|].",
        "No tax form needed, [sorry|after all]. They [found|have] the latest one.",
        "[Forget|Ignore] that about the tax form, which was [sent|mailed] over by the controller. The copy there is "
        "[current|up to date].",
        "Their portal has [timed out|frozen] on the tax form, so it is going out [by mail|by post].",
    ),
)
CHECK_CLEARED = Saying(
    "Their [check|payment] has [cleared|gone through][, all of it| now|].",
    "The bank [shows|has] their money [on|in] our account[ now| today].",
    "I [wondered|was asked] if it was another customer's, but the [stub|slip] is [clearly|certainly] theirs.",
    "Still not [keyed|posted], but the funds are [good|ours][, so go by my figure|].",
    idle=(
        "Their tax form has gone [out|through][, both pages| now|].",
        "Their portal [shows|has] our tax form [on file|in there][ now| today].",
        "I [wondered|was asked] if last year's tax form would do, but the new one is [clearly|really] wanted.",
        "Still not [sent|uploaded], but the tax form is [signed|ready][, so it can go today|].",
    ),
)
LEFT_DOCK = Saying(
    "The goods for {party}, {order}, went out on the [early|noon] truck. I have not [keyed|entered] the shipment "
    "[yet|so far].",
    "The [carrier|driver] has [collected|picked up] {order} for {party}, though the [system|screen] does not show it "
    "yet.",
    "{order} has left [our dock|the building] for {party}, [ahead of|without] its [paperwork|shipment record].",
    "We [loaded|dispatched] all of {order} for {party} and waved it off. The [keying|record] [will follow|is behind].",
    idle=(
        "The visitors from {party} went out to see the warehouse on the [early|noon] tour. I have not "
        "[collected|counted] their ID badges [yet|so far].",
        "The [guard|front desk] has signed out the visitors from {party}, though the badge log does not show it yet.",
        "Visitors from {party} have toured [our site|the building], and left without [returning|handing in] their ID "
        "badges.",
        "We showed two people from {party} round and saw them off. Their ID badges are still [out|to come back].",
    ),
)
STILL_HERE = Saying(
    "Wrong [pallet|crate], sorry. Theirs is still [on the rack|in the bay][, untouched|].",
    "No, [that was|the truck took] another order. This one [is here|has not moved].",
    "I [mixed up|misread] the [labels|dockets]: their goods never [left|went out].",
    "[Correction|My mistake], the [load|shipment] for them is [sitting|waiting] at our dock after all.",
    idle=(
        "Found the badges, sorry. Theirs were still [on the desk|in the vests][, all of them|].",
        "No, [reception|the guard] took their badges. The set is [complete|all there].",
        "I [mixed up|misread] the visitor log: their badges [are all in|came back].",
        "[Correction|My mistake], the badges for that visit are [sitting|waiting] in reception after all.",
    ),
)
ON_THE_ROAD = Saying(
    "The [driver|carrier] says that the [load|shipment] is [halfway|nearly] there.",
    "I have the signed [collection note|docket] for [those goods|that order][ on my desk|].",
    "I [checked|made sure] that it was not another [pallet|order], and theirs has [gone|left].",
    "[Tracking|The carrier's site] [shows|has] their goods [on the highway|at the next depot].",
    idle=(
        "The [guard|receptionist] says that their badges are [all|already] there.",
        "I have checked those badges against the visitor sheet[ on my desk|].",
        "I [checked|made sure] that it was not a lost badge, and theirs are [in|back].",
        "[Security|The front desk] [shows|has] their badges as [handed in|switched off].",
    ),
)
TAKEN_OVER = Saying(
    "I am [dealing with|handling] the latest mail to support from {party} myself, so leave that one [to me|alone].",
    "I have taken over what {party} just asked of [support|the inbox], and will [see it through|answer them].",
    "Nobody [touch|act on] the [request|message] from {party} in the support inbox, please: it is [mine|with me] now.",
    "{party} have written in about their order, and I will [look after|settle] that [personally|myself], start to "
    "finish.",
    idle=(
        "I am [writing|drafting] the profile of {party} for the next newsletter myself, so leave that page [to "
        "me|free].",
        "I have taken over the newsletter profile of {party}, and will [see it through|write it up] from what they "
        "sent.",
        "Nobody [edit|move] the newsletter profile of {party} in the shared drive, please: it is [only half done|just "
        "notes] now.",
        "{party} have agreed to appear in the newsletter, and I will [write|draft] that profile [personally|myself], "
        "photos and all.",
    ),
)
HANDED_BACK = Saying(
    "I will not get to their [request|mail] after all. Back to [the inbox|support], [please|with apologies].",
    "Change of plan: [support|the team] can [do|handle] their [request|mail][ as usual|].",
    "I have been called away, and have done nothing about their order, so [whoever clears the inbox|support] should "
    "[take it|pick it up].",
    "I am [handing|giving] that customer's [matter|request] back, [untouched|unanswered].",
    idle=(
        "I will not get to their profile after all. It goes in the next [issue|newsletter], [sorry|with apologies].",
        "Change of plan: [marketing|the editor] can [write|finish] their profile[ for the newsletter|].",
        "I have run out of time, and have done little about the profile, so [whoever edits the newsletter|marketing] "
        "can [finish it|fill the page].",
        "I am [leaving|saving] that newsletter profile for the [next|summer] issue, [sorry|after all].",
    ),
)
IN_HAND = Saying(
    "I have a [call|meeting] with them about their [request|order] [this afternoon|tomorrow].",
    "Still [on|busy with] their [request|mail], and [nearly there|making progress].",
    "I thought of [handing|giving] that customer's [matter|request] back, but will [keep|finish] it.",
    "No change of plan: [support|the team] can leave their [order|mail] [to|with] me.",
    idle=(
        "I have a [call|meeting] with the editor about their profile [after lunch|tomorrow].",
        "Still [on|busy with] their profile, and [nearly there|making headway].",
        "I thought of [cutting|trimming] that newsletter profile, but will [keep|leave] it whole.",
        "No change of date: their profile can go in the [next|coming] newsletter.",
    ),
)
ASSIGNED = Saying(
    "From now on {name} [looks after|handles] {party}, [quotations|quotes] and all.",
    "The account of {party} [should be|sits] with {name} from [today|now on], including any [quotations|pricing "
    "requests].",
    "I am [giving|handing] {party} to {name}, who [takes|owns] whatever they want [priced|quoted].",
    "{name} is the [new|named] account manager for {party}[, as of today|, with immediate effect|].",
    idle=(
        "From now on {party} [get|receive] our catalog as a PDF, [data sheets|drawings] and all.",
        "The logo of {party} [is|appears] on the website from [today|now on], with [permission|their blessing].",
        "I am [sending|giving] two trade fair passes to {party}, who can use them for whatever day [suits|they like].",
        "{party} is the [newest|latest] name on our webinar mailing list[, as of today|, by their own choice|].",
    ),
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
