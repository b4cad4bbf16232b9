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
        "I know that the portal page for {ref} from {party} was slow after the [update|upgrade]. [Reload|Refresh] it "
        "if it sticks.",
        "Let us show the new starters {ref} from {party} this week, if they want [an example|practice]; the rest of "
        "the training [runs as usual|is still on].",
        "I am [showing|using] {ref} from {party} on the training slides, but with the names [hidden|blanked out].",
        "{party} were sent the yearly survey, but they could not open it, as its link had been [mistyped|cut short]. I"
        " have [fixed|resent] that.",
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
        "We have been through the sent mail on {ref}, and some of it has the old [logo|footer] in it[, so excuse "
        "that|].",
        "Our [admins|people] have reset the portal password again: the page for {ref} [opens|loads] for us as before.",
        "The [best|direct] extension for calls on {ref} is {several}, [whatever the footer says|now that the desks "
        "have moved].",
        "Please [excuse|ignore] any automatic reply from us on {ref}, which is what we had set for [the holiday|a "
        "training day].",
    ),
)
WANTS_UNITS = Saying(
    "On {number}, we would [rather have|prefer] new [units|ones] [and not the money|over a refund].",
    "Please settle {number} by sending replacements, as we still [need|have a use for] the [parts|goods].",
    "A credit is no [use|help] to us on {number}; what we [want|ask for] is the same [goods|parts] again.",
    "[Could|Would] you [swap|exchange] the bad [pieces|items] on {number} for good ones, in place of paying us back?",
    idle=(
        "On {ref}, we would [see|get] mail sooner than voicemail, as the phones are [down|faulty].",
        "Please excuse missed calls on {ref}, as we still have [a couple of|several] phones out of order.",
        "Our voicemail is [full|not working]; a call on {ref} may just ring out over lunch, so please bear with us.",
        "[Could|Would] you excuse the noise on calls for {ref}? We have [builders|painters] in part of the office "
        "until {weekday}.",
    ),
)
WANTS_MONEY = Saying(
    "On second thoughts, we have bought them [locally|elsewhere], so please [just refund|repay] {number} instead.",
    "[Forget|Never mind] the replacements for {number}; the job is [over|finished], and we would like the [money|"
    "cash].",
    "New [goods|parts] are no [use|help] to us on {number} any more. What we [want|ask for] now is to be paid back.",
    "We have changed our [minds|plans] about {number}, and would [rather have|prefer] a [refund|credit].",
    idle=(
        "The phone company has fixed a fault for us, so calls on {ref} [now get|are getting] through [again|as usual].",
        "[Forget|Never mind] any busy tone on calls for {ref}; the work on the phones is [over|finished], and we can "
        "be reached again.",
        "The phones are no [trouble|problem] for us any more. Calls on {ref} now [come|go] straight through to my desk"
        " again.",
        "We have changed our phone [provider|system], and the line is [clear|working] again for calls on {ref}.",
    ),
)
WITHDRAWN = Saying(
    "Please drop {number} [altogether|entirely]. The bad [units|parts] turned out to be from another [supplier|firm].",
    "We withdraw {number}[, with apologies|]. We had [mixed|muddled] your goods up with [somebody else's|a rival's].",
    "{number} should never have been [filed|sent], and we are not [pursuing|going on with] it[ any further|].",
    "You can [close|tear up] {number}: we [ask for|want] nothing from you on it [after all|now].",
    idle=(
        "Please ignore the meeting invitation in the thread on {ref}. It turned out to be for another [team|office].",
        "We sent two read receipts for {ref}[, with apologies|]. Two of us share this mailbox, so that can happen.",
        "{ref} was the first thing that we looked up on the new portal, and the search [worked well|was quick] for us.",
        "You can [skip|ignore] the legal footer in mail from us on {ref}: we have it added by [default|the server].",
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
        "We nearly missed the portal's sign-in code for {ref}, thinking that it was [spam|junk mail] from another "
        "firm, but we are logged in[ all right| now].",
        "Somebody here wanted a portal login of their own to follow {ref}. We have [set one up|registered them], and "
        "it [works|is fine].",
        "{ref} was easy for us to find on your portal, whatever [device|browser] we used, and we like the new "
        "[layout|search box].",
        "Do not mind the new job title in my mail on {ref}: we still have the same [desks|hours][ and phones|].",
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
        "Looked over the photos on {ref} from {party} on the dock tablet. They all loaded [slowly|sideways], and were "
        "[slow|hard] to scroll.",
        "Opened the photos on {ref} from {party}: every one was slow on the dock tablet, and [fine|quick] on the "
        "office computer.",
        "I have had the photos from {ref} on the dock tablet, and they did slow it down, as {party} sent [very "
        "large|full-size] files.",
        "The dock tablet is slow with the photos on {ref}. {party} [sent|uploaded] them, and they were [full size|big "
        "files].",
    ),
)
NOT_MISUSED = Saying(
    "I had the wrong [box|tray] on the bench. Theirs were [bad|damaged] before they ever [touched|used] them.",
    "I take [that finding|my verdict] back: the [tags|labels] were swapped, and this customer did nothing [to theirs|"
    "wrong].",
    "[A second look|The maker's engineer] [shows|says] that I was wrong, and the customer is not [to blame|at fault].",
    "[Sorry|Correction]: the harm was [done|there] before the goods reached them, [just as they say|as claimed].",
    idle=(
        "I had the tablet on the [guest|wrong] network. The photos were [quick|fine] after I [switched|changed] over.",
        "I take that back about the tablet: its updates were [running|installing], and the photo files did not slow "
        "it.",
        "[A second try|The IT technician] [shows|says] that it was the wifi, and the tablet is not [the problem|worn "
        "out].",
        "[Sorry|Correction]: the tablet was [slow|sluggish] with everything, [not only their photos|as its memory was "
        "full].",
    ),
)
STILL_MISUSED = Saying(
    "Had a second look [under the lamp|with a glass], and I am [sure|certain] that they did it [themselves|on site].",
    "The maker's [engineer|rep] [agrees with|backs] my [finding|verdict][ on every unit|].",
    "I [wondered|was asked] if the [tags|labels] were swapped, but no: the customer is [to blame|at fault].",
    "[To confirm|No doubt about it], the harm was [done|caused] after the goods [reached them|were delivered].",
    idle=(
        "Had a second try [by the router|after lunch], and I am [sure|certain] that they just load slowly on the "
        "tablet.",
        "The [technician|help desk] [agrees|says] that their photos were too big for the tablet.",
        "I [wondered|was asked] if the [wifi|network] was down, but no: the tablet is [old|short of memory].",
        "[To confirm|No doubt about it], the tablet did speed up after its [cache|history] was cleared.",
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
        "The [phone company|telecom firm] has now put in new lines for us, and the number for calls on {ref} is "
        "unchanged[, so you have that for your file|, as you may have heard|].",
        "For your [records|information], the front office has gone back to the usual hours for calls on {ref}.",
        "We also signed up for the portal's mail alerts for {ref}, and the [test|welcome] message has [reached us|come"
        " through].",
        "Our mail on {ref} has been moved to the new server by [the people who run it|the provider], and the address "
        "is the same.",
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
        "The [technician|help desk] has now set up a new spam filter for us, and the mail on {ref} gets through it[, "
        "so all is well|, as we had hoped|].",
        "For your [records|information], the switchboard closes for lunch, so calls for {ref} go to voicemail[ until "
        "one|].",
        "We also tried your portal from a phone for {ref}, and it has [worked well|been quick] for us[ so far|].",
        "Not one of the phone numbers for {ref} has been [changed|affected] by [the work on our switchboard|the move "
        "to the new provider].",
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
