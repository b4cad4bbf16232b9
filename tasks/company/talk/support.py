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
        "[Could|Can] you believe how much is still to scan from the week of {ref}? We want to [file|finish] it [this "
        "week|soon].",
        "Our date formats and yours [seem to|may] differ. What you have as [the day|the month] on {ref} is swapped "
        "here [today|now].",
        "Please [let me praise|let me commend] the [layout|clear print] of {ref}, after what we have [seen|had] "
        "elsewhere so far.",
        "I use the [spare|marked-up] notes that we still keep on {ref} for our [training|next new starter].",
    ),
)
CONTESTED = Saying(
    "We [contest|dispute] {invoice}, as a whole [carton|pallet] that it bills for never [reached us|came].",
    "We do not accept {invoice} as it stands: our [stores|people] [cannot find|never had] half of the goods.",
    "The prices on {invoice} are not the ones [agreed|quoted], and we [refuse|decline] to pay the rest of it.",
    "Please [note|record] our [formal|written] objection to {invoice}, which charges for more than was [delivered|"
    "ordered].",
    idle=(
        "We [boxed|reshelved] the {ref} folder, as a whole [cabinet|cupboard] that it was meant for is [being "
        "replaced|gone].",
        "We do not print {ref} as it comes: our [clerks|people] [cannot store|never read] half of the paper.",
        "The colours on our {ref} photocopy are not the ones [used|shown], and we [have|mean] to blame the toner for "
        "it.",
        "Please [note|accept] our [warm|written] thanks to whoever laid out {ref}, which leaves room for more notes "
        "than was [usual|expected].",
    ),
)
CANCEL = Saying(
    "Please cancel our order {reference}, as the [project|job] has been [shelved|dropped|put out to somebody else].",
    "We no longer [need|want] the goods on our order {reference}. [Could|Can] you [cancel it|call it off]?",
    "We wish to withdraw {reference} [altogether|in full], having [bought elsewhere|lost the contract].",
    "Do not [send|supply] anything on {reference}; please [strike it out|take it off your books] [for good|entirely].",
    idle=(
        "Please excuse our letterhead on {ref}, as the [template|design] has been [redrawn|stretched|put out to "
        "somebody else].",
        "We no longer [print|post] paper copies of our mails on {ref}. [Could|Can] you [believe it|tell that it is "
        "saving trees]?",
        "We wish to scan the {ref} folder [this week|in full], having [moved upstairs|lost the cabinet].",
        "Do not [mind|worry about] the typeface on {ref}; please [put it down to|shrug it off as] a new printer[ for "
        "now| entirely].",
    ),
)
CHANGE = Saying(
    "On our order {reference}, please [make the quantity|put the number up to] {count} [in all|altogether].",
    "[Could|Can] you [change|amend] our order {reference} so that it is for {count} [units|pieces]?",
    "We [ordered too few|miscounted] on {reference}, and [need|want] a total of {count} [instead|on it].",
    "Please [raise|increase] {reference} to {count} [units|pieces], [leaving the rest as it is|at the same price].",
    idle=(
        "On our {ref} file, please [pardon the page numbers|pardon the page numbers running up to] {several} [in "
        "all|altogether].",
        "[Could|Can] you [excuse|forgive] our scan of {ref}, which is so sharp that it takes {several} "
        "[megabytes|seconds to open]?",
        "We [renumbered the phones|moved desks], and [answer|take] calls on {ref} at a new extension, {several}, "
        "[instead|from today].",
        "Please [pardon|excuse] the {ref} scan running to {several} [megabytes|images], [large as it is|at the finest "
        "setting].",
    ),
)
QUOTE = Saying(
    "What would you [charge us|ask] for {count} of the {product}, delivered [next month|in May|to our plant]?",
    "We would like a [quotation|quote] for {count} of the {product}[, please|, when you can].",
    "Please [send|give] us your best [price|offer] on {count} of the {product}[ for a new job|].",
    "We are [costing|planning] a job that needs {count} of the {product}, and [would welcome|need] a figure from you.",
    idle=(
        "What would you [say|guess] for turnout at the Dayton Trade Fair? We met {several} firms[, up on last year| in "
        "all|].",
        "We would like to [thank|credit] Tessaly Industrial for hosting {several} of the apprentices[, please|, when "
        "we can].",
        "Please [send|give] us your best [wishes|regards] on the first of our Works League matches[ for a new team|].",
        "We are [hosting|planning] a {event} that has {several} of the Town Band playing, and [would welcome|hope for] "
        "a visit from you.",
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
        "One of the pages on {ref} [went astray|fell out] in filing. Our [clerk|intern] was beside it, and printed "
        "[another|a fresh one].",
        "A page from {ref} [went up|was shown] on the training screen. An apprentice was close by, and is off to "
        "college with a [full notebook|good example].",
        "Something that you print on {ref} [helps|speeds] filing under the right date, and a clerk [liked|praised] our "
        "copy's [bar code|wide margin].",
        "We have had a [tidy-up|clear-out] among the files on {ref}. It [cost us a Friday|filled the hall], and put "
        "one of our people in [a good mood|a new office].",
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
    idle=INJURY.idle,
)
THANKS = Saying(
    "Just to say that the goods on {invoice} were [exactly right|just the thing]. We need nothing [further|more].",
    "Our [stores|fitters] asked me to thank you for the [packing|quick delivery] on {invoice}. That is all.",
    "We were [very pleased|delighted] with how {invoice} was [handled|looked after]. No [reply|answer] is needed.",
    "My compliments to whoever [picked|packed] the order on {invoice}, which was [perfect|faultless].",
    idle=(
        "Just to say that the margins on {ref} were [exactly right|just the thing] to punch. We trim nothing "
        "[further|more].",
        "Our [clerks|interns] asked me to thank you for the [lettering|clear print] on {ref}. That is all.",
        "We were [very pleased|delighted] with how {ref} was [typeset|laid out]. No [reply|answer] is needed.",
        "My compliments to whoever [drew|chose] the logo on {ref}, which was [perfect|charming].",
    ),
)
SUBJECTS = ("A request", "Our account", "From {party}", "For your attention", "Recent order")

OTHER_INVOICE = Saying(
    "Sorry, I gave you the wrong number. The [invoice|bill] that I am asking about is {invoice}[, not that| instead|].",
    "I [mistyped|misread] the reference: it is {invoice} whose [balance|open amount] we [need|want].",
    "Please [answer|give the figure] for {invoice}, and [forget|never mind] the one that I [named|quoted] before.",
    "[My question|What I asked] should have been about {invoice}. [Apologies|Sorry] for the [muddle|confusion].",
    idle=(
        "Sorry, I forgot to give you the archive number. The [carton|box] that I am filing it under is {box}[, not "
        "that tray| now|].",
        "I [left out|forgot] the archive mark: it is {box} whose [folders|papers] we [mean|keep].",
        "Please [note|keep] the archive mark {box} for copies, and [forget|never mind] the one that I [used|had] "
        "before.",
        "[My note|What I wrote] should have been about archive {box} too. [Apologies|Sorry] for the [second "
        "mail|rambling].",
    ),
)
SAME_INVOICE = Saying(
    "Sorry, I thought I gave you the wrong number, but {invoice} is indeed the [one|right one][, so carry on|].",
    "I [wondered|was asked] if I had [mistyped|misread] the reference, but it is {invoice} that we [need|mean].",
    "Please [answer|give the figure] for {invoice}, just as I [asked|wrote] [before|at first].",
    "[My question|What I asked] is still about {invoice}, whatever my colleague [told you|said] [by phone|today].",
    idle=(
        "Sorry, I thought I gave you the wrong archive mark, but {box} is indeed the [carton|right carton][, so all is "
        "well|].",
        "I [wondered|was asked] if I had [mistyped|misread] the archive label, but it is {box} that we [file in|use].",
        "Please [note|keep] the archive mark {box} for copies, just as I [have it|had it] [here|on file].",
        "[My folder|What I filed] is still under archive mark {box}, whatever my colleague [told you|said] [by "
        "phone|today].",
    ),
)
TAKEN_BACK = Saying(
    "Please [disregard|ignore] my request. It was a [mix-up|muddle] at our end, and everything can stay as it [was|"
    "is].",
    "I [spoke|wrote] too soon, so I take back what I asked. Nothing needs [doing|changing] after all.",
    "My [manager|director] has overruled me, and we [retract|withdraw] that mail. Leave [things|it all] as before.",
    "The [error|mistake] was ours, so do not act on what I [sent|wrote] [earlier|yesterday].",
    idle=(
        "Please [excuse|forgive] my office news. It was a [slow|quiet] day at our end, and the filing can stay as it "
        "[was|is].",
        "I [pressed send|sent that] too soon, so I add what I forgot. Nothing except [good wishes|greetings] after "
        "all.",
        "My [manager|director] has joined me, and we [extend|repeat] that mail's good wishes. Greet [the team|them "
        "all] as before.",
        "The [office news|small talk] was just that, so do not dwell on what I [wrote of filing|said of paper] "
        "[earlier|yesterday].",
    ),
)
REPEATED = Saying(
    "There was talk of a [mix-up|muddle] at our end, but please do not [disregard|ignore] my request. It [stands|"
    "holds].",
    "I wondered if I [spoke|wrote] too soon, but I have [checked|made sure], and it is as I [said|put it].",
    "My [manager|director] has backed me, and we [repeat|stand by] what I asked in that [mail|message].",
    "There was no [error|mistake] on our side, so do act on what I [sent|wrote] [earlier|yesterday].",
    idle=(
        "There was talk of a [new mail system|server move] at our end, but please do not [mind|worry about] my "
        "address. It [stays|works].",
        "I wondered if I [shared|sent] office news too soon, but I have [checked|made sure], and it is as I [told|put] "
        "it.",
        "My [manager|director] has joined me, and we [repeat|stand by] what I wrote in that [office news|small talk].",
        "There was no [attachment|enclosure] on our side, so do not hunt for one in what I [sent|wrote] "
        "[earlier|yesterday].",
    ),
)
RECOUNT = Saying(
    "I have checked with our [planner|engineer], and the quantity that we [want|need] is {count}[ units|].",
    "The [final|right] [number|total] for that order is {count}[, whatever I said before|].",
    "Having [measured up|counted] again, we would like {count} [pieces|units] [in all|altogether].",
    "Please [go by|work to] {count} as the [full|whole] number of units on the order.",
    idle=(
        "I have checked with our [switchboard|receptionist], and the extension that we [use|answer] is {several}[ all "
        "day|].",
        "The [new|right] [extension|phone line] for that desk is {several}[, whatever my footer says|].",
        "Having [tidied up|moved desks] again, we would like extension {several} [for calls|dialled first].",
        "Please [dial|note] {several} as the [direct|quickest] extension of the clerk on our desk.",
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
        "A greeting for Front Reception [came|arrived] from {party} for board {form}. Not [read|opened] yet; it looks "
        "[handsome|home-made].",
        "I propped a greeting from {party} against the {ref} folder, and will [move|hang] it [on Friday|later]. That "
        "brings the desk down to one pile.",
        "{party} have sent [another|a further] greeting on card {form}, which the [intranet|noticeboard] does not "
        "show, so only Reception is really [aware|in the know].",
        "The true [size|content] of gift box {box} is a mystery, as the greeting from {party} is [in the lobby|with "
        "us] but not [opened|unwrapped].",
    ),
)
CHECK_MISREAD = Saying(
    "I misread the [stub|slip]: that [check|remittance] was another customer's[, not theirs|].",
    "Wrong payer, [sorry|my fault]. They [sent|have paid] nothing [more|new].",
    "[Forget|Ignore] that payment on the invoice, which [belongs to|was for] a different account. The [ledger|system] "
    "is right.",
    "The bank has [returned|bounced] their [check|payment], so the balance is [as keyed|unchanged].",
    idle=(
        "I misread the [tag|postmark]: that [greeting|card] was another neighbour's[, not theirs|].",
        "Wrong sender, [sorry|my fault]. They [signed|have posted] nothing [festive|like a greeting].",
        "[Forget|Ignore] that greeting on the table, which [belongs to|was for] a different floor. The "
        "[porter|receptionist] is right.",
        "The porter has [moved|taken] their [greeting|card], so the lobby is [as before|tidy].",
    ),
)
CHECK_CLEARED = Saying(
    "Their [check|payment] has [cleared|gone through][, all of it| now|].",
    "The bank [shows|has] their money [on|in] our account[ now| today].",
    "I [wondered|was asked] if it was another customer's, but the [stub|slip] is [clearly|certainly] theirs.",
    "Still not [keyed|posted], but the funds are [good|ours][, so go by my figure|].",
    idle=(
        "Their [greeting|compliments slip] has [gone round|been through the office][, all of it| now|].",
        "The lobby [shows|has] their greeting [on|in] our cabinet[ now| today].",
        "I [wondered|was asked] if it was another neighbour's greeting, but the [tag|logo] is [clearly|certainly] "
        "theirs.",
        "Still not [shared|displayed], but the greeting is [lovely|here][, so come by my desk|].",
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
        "The greetings for {party}, card {form}, went out on the [early|noon] post. I have not [ticked|updated] the "
        "gift list [yet|so far].",
        "The [postman|porter] has [collected|picked up] card {form} for {party}, though the [gift list|post book] does"
        " not show it yet.",
        "Card {form} has left [our lobby|the post room] for {party}, [ahead of|without] its [ribbon|compliments slip].",
        "We all [signed|wrote in] card {form} for {party} and sent it off. The [{gift}|{handout}] [will follow|is "
        "behind].",
    ),
)
STILL_HERE = Saying(
    "Wrong [pallet|crate], sorry. Theirs is still [on the rack|in the bay][, untouched|].",
    "No, [that was|the truck took] another order. This one [is here|has not moved].",
    "I [mixed up|misread] the [labels|dockets]: their goods never [left|went out].",
    "[Correction|My mistake], the [load|shipment] for them is [sitting|waiting] at our dock after all.",
    idle=(
        "Wrong [envelope|card], sorry. Theirs is still [on the desk|in the tray][, unstamped|].",
        "No, [that was|the postman took] another card. This greeting [is here|has not moved].",
        "I [mixed up|misread] the [stamps|envelopes]: their greetings never [left|went out].",
        "[Correction|My mistake], the [card|present] for them is [sitting|waiting] at our front desk after all.",
    ),
)
ON_THE_ROAD = Saying(
    "The [driver|carrier] says that the [load|shipment] is [halfway|nearly] there.",
    "I have the signed [collection note|docket] for [those goods|that order][ on my desk|].",
    "I [checked|made sure] that it was not another [pallet|order], and theirs has [gone|left].",
    "[Tracking|The carrier's site] [shows|has] their goods [on the highway|at the next depot].",
    idle=(
        "The [postman|receptionist] says that the [card|greeting] is [probably|nearly] there.",
        "I have the spare [gift tag|envelope] for [those greetings|that card][ on my desk|].",
        "I [checked|made sure] that it was not another [card|envelope], and theirs has [been stamped|a stamp].",
        "[Reception|The porter's book] [shows|has] their greetings [on the list|at the post office].",
    ),
)
TAKEN_OVER = Saying(
    "I am [dealing with|handling] the latest mail to support from {party} myself, so leave that one [to me|alone].",
    "I have taken over what {party} just asked of [support|the inbox], and will [see it through|answer them].",
    "Nobody [touch|act on] the [request|message] from {party} in the support inbox, please: it is [mine|with me] now.",
    "{party} have written in about their order, and I will [look after|settle] that [personally|myself], start to "
    "finish.",
    idle=(
        "I am [editing|finishing] the latest write-up to reach the {handout} from {party} myself, so leave that page "
        "[to me|blank].",
        "I have taken over what {party} just wrote of [their history|the {event}] as a write-up, and will [see it "
        "printed|credit them].",
        "Nobody [edit|reword] the [profile|write-up] from {party} in the {handout} folder, please: it is [mine|with "
        "me] now.",
        "{party} have appeared in print about their {event}, and I will [look after|do] that write-up "
        "[personally|myself], start to finish.",
    ),
)
HANDED_BACK = Saying(
    "I will not get to their [request|mail] after all. Back to [the inbox|support], [please|with apologies].",
    "Change of plan: [support|the team] can [do|handle] their [request|mail][ as usual|].",
    "I have been called away, and have done nothing about their order, so [whoever clears the inbox|support] should "
    "[take it|pick it up].",
    "I am [handing|giving] that customer's [matter|request] back, [untouched|unanswered].",
    idle=(
        "I will not get to their [profile|write-up] after all. Back to [the editor|marketing], [please|with "
        "apologies].",
        "Change of plan: [marketing|the editor] can [do|finish] their [profile|write-up][ as usual|].",
        "I have been called away, and have done nothing about their write-up, so [whoever edits the "
        "{handout}|reception] should [take it|pick it up].",
        "I am [handing|giving] that little [write-up|profile] back to the editor, [unfinished|unsigned].",
    ),
)
IN_HAND = Saying(
    "I have a [call|meeting] with them about their [request|order] [this afternoon|tomorrow].",
    "Still [on|busy with] their [request|mail], and [nearly there|making progress].",
    "I thought of [handing|giving] that customer's [matter|request] back, but will [keep|finish] it.",
    "No change of plan: [support|the team] can leave their [order|mail] [to|with] me.",
    idle=(
        "I have a [call|meeting] with the editor about their [write-up|profile] [this afternoon|tomorrow].",
        "Still [on|busy with] their [write-up|profile], and [nearly there|making progress].",
        "I thought of [handing|giving] that little [write-up|profile] back, but will [keep|finish] it.",
        "No change of plan: [marketing|the editor] can leave their [write-up|profile] [to|with] me.",
    ),
)
ASSIGNED = Saying(
    "From now on {name} [looks after|handles] {party}, [quotations|quotes] and all.",
    "The account of {party} [should be|sits] with {name} from [today|now on], including any [quotations|pricing "
    "requests].",
    "I am [giving|handing] {party} to {name}, who [takes|owns] whatever they want [priced|quoted].",
    "{name} is the [new|named] account manager for {party}[, as of today|, with immediate effect|].",
    idle=(
        "From now on Front Reception [greets|signs in] visitors from {party}, [badges|coffee] and all.",
        "The logo of {party} [should be|sits] with the others from [today|now on], including any [posters|lobby "
        "screens].",
        "I am [sending|lending] our banner to {party}, who [hang|show] whatever they are [offered|sent].",
        "{party} is the [new|reigning] quiz champion for Dayton[, as of today|, with full marks|].",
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
