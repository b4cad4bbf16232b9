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
    idle=(
        "I know that survey {form} from {party} came in after the [prize draw|raffle]. [Treat|Count] it as entered in "
        "next year's.",
        "Let us overlook the [spelling|grammar] on greeting card {form} from {party} [this once|as a kindness]; the "
        "rest of the lines [read as usual|still rhyme].",
        "I am [saving|setting aside] the green folder for {party} on {ref}[, and only that|, but nothing fancier].",
        "{party} were [playful|free] with fonts on {ref}, but I [read|follow] it as if they had not been. "
        "[Enjoy|Admire] it on its cover.",
    ),
)
RECOUNTED = Saying(
    "We have been through the whole [batch|delivery] on {number}, and the number of bad [units|pieces] is {count}[ in "
    "all|].",
    "Our [stores|people] have counted again for {number}: {count} units are affected [altogether|in total].",
    "The [final|right] quantity for {number} is {count}, [whatever our form says|now that everything is unpacked].",
    "Please [take|read] {number} as being for {count} [pieces|items], which is what [a full check|our inspector] "
    "found.",
    idle=(
        "We have been through the whole [folder|binder] on {ref}, and the number of blank [pages|sheets] is {several}["
        " in all|].",
        "Our [clerks|people] have scanned again the file for {ref}: {several} pages are stored [altogether|in total].",
        "The [final|right] shelf for our copy of {ref} is {several}, [whatever our index says|now that everything is "
        "refiled].",
        "Please [take|read] our {ref} letterhead as being for show [only|alone], which is what [a designer|our "
        "printer] meant.",
    ),
)
WANTS_UNITS = Saying(
    "On {number}, we would [rather have|prefer] new [units|ones] [and not the money|over a refund].",
    "Please settle {number} by sending replacements, as we still [need|have a use for] the [parts|goods].",
    "A credit is no [use|help] to us on {number}; what we [want|ask for] is the same [goods|parts] again.",
    "[Could|Would] you [swap|exchange] the bad [pieces|items] on {number} for good ones, in place of paying us back?",
    idle=(
        "On {ref} photocopies, we would [rather have|prefer] paper [clips|bands] [and not the staples|over a staple].",
        "Please excuse the {ref} printout by blaming gremlins, as we still [await|have a wait for] the "
        "[toner|engineer].",
        "A fax is no [use|help] to us on {ref}; what we [read|look for] is the same [mailbox|inbox] again.",
        "[Could|Would] you [mistake|take] the faint [stamps|initials] on {ref} for printed ones, in place of giving us"
        " praise?",
    ),
)
WANTS_MONEY = Saying(
    "On second thoughts, we have bought them [locally|elsewhere], so please [just refund|repay] {number} instead.",
    "[Forget|Never mind] the replacements for {number}; the job is [over|finished], and we would like the [money|"
    "cash].",
    "New [goods|parts] are no [use|help] to us on {number} any more. What we [want|ask for] now is to be paid back.",
    "We have changed our [minds|plans] about {number}, and would [rather have|prefer] a [refund|credit].",
    idle=(
        "On second thoughts, we have filed our notes [upstairs|elsewhere], so we [just keep|shelve] {ref} there "
        "instead.",
        "[Forget|Never mind] the coffee ring on {ref}; the mug is [washed|banned], and we would like the "
        "[peace|quiet].",
        "New [folders|binders] are no [use|help] to us on {ref} any more. What we [want|hope for] now is to be all "
        "digital.",
        "We have changed our [minds|plans] about where to file {ref}, and would [rather have|prefer] a [drawer|shelf].",
    ),
)
WITHDRAWN = Saying(
    "Please drop {number} [altogether|entirely]. The bad [units|parts] turned out to be from another [supplier|firm].",
    "We withdraw {number}[, with apologies|]. We had [mixed|muddled] your goods up with [somebody else's|a rival's].",
    "{number} should never have been [filed|sent], and we are not [pursuing|going on with] it[ any further|].",
    "You can [close|tear up] {number}: we [ask for|want] nothing from you on it [after all|now].",
    idle=(
        "Please ignore survey {form} [altogether|entirely]. The odd [questions|boxes] turned out to be from another "
        "[template|year].",
        "We reshelved folder {ref}[, with relief|]. We had [mixed|muddled] your tab up with [somebody else's|a "
        "neighbour's].",
        "Survey {form} should never have been [mailed|sent], and we are not [repeating|going on with] it[ any "
        "further|].",
        "You can [recycle|tear up] leaflet {form}: we [ask for|want] nothing from you on it [after all|now].",
    ),
)
UPHELD = Saying(
    "We nearly dropped {number}, thinking that the bad [units|parts] were from another [supplier|firm], but they are "
    "yours[ all right|].",
    "Somebody here wanted to withdraw {number} over a [mix-up|muddle] of goods. We have [checked|looked], and it "
    "[stands|is sound].",
    "{number} was rightly [filed|sent], whatever you may have heard, and we are [pursuing|going on with] it.",
    "Do not [close|tear up] {number}: we still [ask for|want] what is due on it[, in full|].",
    idle=(
        "We nearly skipped trade fair {form}, thinking that the best [stands|halls] were for another [trade|firm], but"
        " they are ours[ all right|].",
        "Somebody here wanted to reshelve folder {ref} over a [mix-up|muddle] of labels. We have [checked|looked], and"
        " it [fits|is tidy].",
        "{ref} was neatly [typed|stapled], whatever you may have heard, and we are [pleased|quite content] with it.",
        "Do not [recycle|tear up] leaflet {form}: we still [stand by|like] what is printed on it[, in full|].",
    ),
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
    idle=(
        "Looked over the doodles on the {ref} envelope from {party}. They all look [neat|cheerful], and were "
        "[drawn|inked] on their [site|own card].",
        "Admired the greeting cards on the {ref} folder from {party}: every one was lettered in gold ink, and "
        "[drawn|painted] by their [people|apprentices].",
        "I have had the card from the envelope of {ref} on the wall, and {party} did [all the drawing|all of that] "
        "themselves, [with a crayon|by tracing photos] after hours.",
        "My reading of card {form} finds no [photo|logo] of ours or the printer's. {party} [drew|coloured] [the "
        "lot|every page].",
    ),
)
NOT_MISUSED = Saying(
    "I had the wrong [box|tray] on the bench. Theirs were [bad|damaged] before they ever [touched|used] them.",
    "I take [that finding|my verdict] back: the [tags|labels] were swapped, and this customer did nothing [to theirs|"
    "wrong].",
    "[A second look|The maker's engineer] [shows|says] that I was wrong, and the customer is not [to blame|at fault].",
    "[Sorry|Correction]: the harm was [done|there] before the goods reached them, [just as they say|as claimed].",
    idle=(
        "I had the wrong [card|envelope] on the desk. Their cards were [printed|bought] before they ever "
        "[signed|posted] them.",
        "I take [that compliment|my praise] back: the [envelopes|cards] were swapped, and this sender drew nothing [to"
        " keep|special].",
        "[A second look|The front desk] [shows|says] that I was wrong, and the artwork is not [to keep|theirs at all].",
        "[Sorry|Correction]: the artwork was [done|bought] before the idea reached them, [just as they say|as "
        "printed].",
    ),
)
STILL_MISUSED = Saying(
    "Had a second look [under the lamp|with a glass], and I am [sure|certain] that they did it [themselves|on site].",
    "The maker's [engineer|rep] [agrees with|backs] my [finding|verdict][ on every unit|].",
    "I [wondered|was asked] if the [tags|labels] were swapped, but no: the customer is [to blame|at fault].",
    "[To confirm|No doubt about it], the harm was [done|caused] after the goods [reached them|were delivered].",
    idle=(
        "Had a second look [under the lamp|with a coffee], and I am [sure|certain] that they drew that card "
        "[themselves|by hand].",
        "The firm's [receptionist|editor] [agrees with|shares] my [liking|fondness] for the card[ on every count|].",
        "I [wondered|was asked] if the [envelopes|cards] were swapped, but no: the artist is [to thank|at their "
        "office].",
        "[To confirm|No doubt about it], the artwork was [signed|dated] after the card [reached them|was folded].",
    ),
)
CARRIER_PAID = Saying(
    "The [carrier|trucking firm] has now paid us in full for the goods on {number}[, so you have that for your file|, "
    "as you may have heard|].",
    "For your [records|file], the haulier's insurer has sent us the [whole|entire] value of the units on {number}.",
    "We also claimed from the [freight company|shipper] for {number}, and their check for [all of it|the whole loss] "
    "has [cleared|come].",
    "Our loss on {number} has been [made good|covered] to the last cent by [the people who delivered it|the transport "
    "insurers].",
    idle=(
        "The [archivist|scanning firm] has now thanked us in writing for the tidy file on {ref}[, so you have that for"
        " your amusement|, as you may have heard|].",
        "For your [amusement|interest], the scanner's operator has sent us the [whole|entire] image of the papers on "
        "{ref}.",
        "We also ordered from the [stationer|print shop] for the {ref} file, and their binder for [all of it|the whole"
        " lot] has [arrived|come].",
        "Our file on {ref} has been [scanned|indexed] to the last page by [the people who archive it|the records "
        "office].",
    ),
)
CARRIER_REFUSED = Saying(
    "The [carrier|trucking firm] has now refused to pay us for the goods on {number}[, so you have that for your file|,"
    " as you may have heard|].",
    "For your [records|file], the haulier's insurer will send us nothing for the units on {number}[ after all|].",
    "We also claimed from the [freight company|shipper] for {number}, and they have [turned us down|said no][ flat|].",
    "Not a cent of our loss on {number} has been [made good|covered] by [the people who delivered it|the transport "
    "insurers].",
    idle=(
        "The [archivist|scanning firm] has now refused to unstaple for us the papers on {ref}[, so you have that for "
        "your amusement|, as you may have heard|].",
        "For your [amusement|interest], the scanner's operator will print us nothing for the folder on {ref}[ after "
        "all|].",
        "We also asked for a binder from the [stationer|print shop] for {ref}, and they have [turned us down|said no]["
        " flat|].",
        "Not a page of our file on {ref} has been [scanned|indexed] by [the people who archive it|the records office].",
    ),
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
