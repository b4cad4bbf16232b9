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
        "the next draw.",
        "Let us overlook the [spelling|grammar] on survey {form} from {party} [this once|as a kindness]; the rest of "
        "the answers [read as usual|still make sense].",
        "I am [copying|borrowing] the page layout of {party} on {ref} for a class[, and only that|, but nothing else].",
        "{party} were [brief|sparing] with survey {form}, but I [read|chart] it as if they had not been. [Find|See] it "
        "on its intranet page.",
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
        "We have been through the whole [folder|binder] on {ref}, and the number of typed [pages|sheets] is {several}[ "
        "in all|].",
        "Our [clerks|people] have scanned again the file for {ref}: the pages are legible [this time|at last].",
        "The [new|right] phone extension for {ref} is {several}, [whatever our letterhead says|now that everybody is "
        "upstairs].",
        "Please [take|read] the second name in mail about {ref} as being for [filing|information], which is what [a "
        "new rule|our auditor] asks.",
    ),
)
WANTS_UNITS = Saying(
    "On {number}, we would [rather have|prefer] new [units|ones] [and not the money|over a refund].",
    "Please settle {number} by sending replacements, as we still [need|have a use for] the [parts|goods].",
    "A credit is no [use|help] to us on {number}; what we [want|ask for] is the same [goods|parts] again.",
    "[Could|Would] you [swap|exchange] the bad [pieces|items] on {number} for good ones, in place of paying us back?",
    idle=(
        "On {ref}, we would [rather have|prefer] plain [mails|messages] [and not the post|over a letter].",
        "Please excuse slow mail about {ref} by our typists, as we still [await|need] the new [keyboards|computers].",
        "A fax is no [use|help] to us on {ref}; what we [read|look for] is the same [mailbox|inbox] again.",
        "[Could|Would] you [forgive|excuse] us the old [logo|letterhead] on {ref} for now, in place of the new one?",
    ),
)
WANTS_MONEY = Saying(
    "On second thoughts, we have bought them [locally|elsewhere], so please [just refund|repay] {number} instead.",
    "[Forget|Never mind] the replacements for {number}; the job is [over|finished], and we would like the [money|"
    "cash].",
    "New [goods|parts] are no [use|help] to us on {number} any more. What we [want|ask for] now is to be paid back.",
    "We have changed our [minds|plans] about {number}, and would [rather have|prefer] a [refund|credit].",
    idle=(
        "On second thoughts, we have filed the papers [upstairs|elsewhere], so please [just expect|expect] scans about "
        "{ref} instead.",
        "[Forget|Never mind] the automatic reply for {ref}; the holiday is [over|finished], and we would like the mail "
        "[as usual|here].",
        "Paper [copies|printouts] are no [use|help] to us on {ref} any more. What we [want|hope for] now is to be all "
        "digital.",
        "We have changed our [minds|plans] about where to file {ref}, and would [rather have|prefer] a [scan|single "
        "folder].",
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
        "We mailed survey {form} twice[, with apologies|]. We had [mixed|muddled] your link up with [somebody else's|a "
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
        "We nearly skipped trade fair {form}, thinking that the best [stands|halls] were for another [trade|industry], "
        "but they are ours[ all right|].",
        "Somebody here wanted to reprint catalog {form} over a [mix-up|muddle] of photos. We have [checked|looked], "
        "and it [will do|is fine].",
        "{ref} was typed by our trainee, as you may have heard, and we are [pleased|quite content] with them.",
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
        "Looked over the calendar that came with the mail on {ref} from {party}. The pictures all look "
        "[sharp|handsome], and were [taken|shot] on their [site|own floor].",
        "Saw the pictures in brochure {form} from {party}: every one was printed in full colour, and [taken|shot] by "
        "their [people|apprentices].",
        "I have had the poster from fair {form} on the wall, and {party} did [all the artwork|all of that] themselves, "
        "[with a phone|by staying late] after hours.",
        "My copy of brochure {form} credits no [studio|agency] of ours or the printer's. {party} [drew|designed] [the "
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
        "I had the wrong [idea|story] on the pictures. Theirs were [bought|stock] before they ever [printed|used] "
        "them.",
        "I take [that compliment|my praise] back: the [captions|credits] were tiny, and this firm drew nothing [of the "
        "artwork|themselves].",
        "[A second look|The small print] [shows|says] that I was wrong, and the artwork is not [in-house|theirs at "
        "all].",
        "[Sorry|Correction]: the artwork was [done|made] by an agency before it reached them, [just as they say|as "
        "printed].",
    ),
)
STILL_MISUSED = Saying(
    "Had a second look [under the lamp|with a glass], and I am [sure|certain] that they did it [themselves|on site].",
    "The maker's [engineer|rep] [agrees with|backs] my [finding|verdict][ on every unit|].",
    "I [wondered|was asked] if the [tags|labels] were swapped, but no: the customer is [to blame|at fault].",
    "[To confirm|No doubt about it], the harm was [done|caused] after the goods [reached them|were delivered].",
    idle=(
        "Had a second look [at the credits|with a coffee], and I am [sure|certain] that they did that artwork "
        "[themselves|in-house].",
        "The firm's [designer|editor] [agrees with|shares] my [liking|admiration] for the artwork[ on every count|].",
        "I [wondered|was asked] if the [pictures|designs] were bought in, but no: the artist is [on their staff|at "
        "their office].",
        "[To confirm|No doubt about it], the artwork was [done|made] after the agency [left them|was dropped].",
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
        "The [archivist|scanning firm] has now sent us in full the images for the file on {ref}[, so we have that for "
        "reference|, as you may have heard|].",
        "For your [information|interest], the archive's scanner has sent us the [whole|entire] text of the mail on "
        "{ref}.",
        "We also heard from the [phone company|help line] about the line for {ref}, and their fix for [all of it|the "
        "crackle] has [worked|come].",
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
        "The [phone company|engineer] has now refused to give us a direct line for calls on {ref}[, so you have that "
        "old number still|, as you may have heard|].",
        "For your [information|interest], the office's new system will ask us nothing new for the mail on {ref}[ after "
        "all|].",
        "We also asked for a stand from the [organisers|hosts] of trade fair {form}, and they have [turned us "
        "down|said no][ flat|].",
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
