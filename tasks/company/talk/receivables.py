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
    idle=(
        "The editor has [sent back|returned] story {form} from {party} unprinted[, marked far too long|, with no photo "
        "beside it|].",
        "[This morning's|Today's] trade paper has story {form} from {party} on page one[, for their anniversary|, as "
        "news].",
        "[Sad news|I am afraid that there is gloom] from the [league|ball park]: story {form} from {party} has their "
        "team [losing|beaten].",
        "We [will not be getting|have lost] the photo on story {form}, as the press office of {party} [mislaid|would "
        "not share] it.",
    ),
)
RETURN_STANDS = Saying(
    "I [rang|asked] the bank, and they have taken the money [back out|off our account][ already|].",
    "The bank will not [present|try] that check again[, so the return is final|, so it stays unpaid].",
    "I [wondered if|hoped that] I had misread the list, but [it is|that is] [their check|our item], and it did bounce.",
    "[The statement|Our account] now shows the [reversal|debit], so that money is [gone|not ours].",
    idle=(
        "I [rang|asked] the editor, and they have taken the story [back out|off our {handout}][ already|].",
        "The editor will not [print|run] that story again[, so the page is final|, so it stays short].",
        "I [wondered if|was afraid that] I had muddled the story, but [it is|that is] [their name|the right firm], and "
        "it did happen.",
        "[The noticeboard|Our intranet] now shows the [story|article], so that news is [out|not private].",
    ),
)
RETURN_MISTAKEN = Saying(
    "The bank has [corrected itself|apologised]: the returned item was another firm's, and ours [has cleared|is good].",
    "I [misread|mixed up] the list, sorry. That check [cleared|was paid], and the money is [ours|in our account].",
    "[False alarm|Ignore what I said] about the [bounce|return]. It was the bank's [error|slip], and we keep the "
    "funds.",
    "[The statement|Our account] shows no [reversal|debit] after all, and the branch confirms that it was [honoured|"
    "paid].",
    idle=(
        "The editor has [corrected the page|apologised]: the printed story was another firm's, and ours [has gone|is "
        "dropped].",
        "I [misread|mixed up] the dates, sorry. That story [is stale|was last year's], and the cutting is [yellow|in "
        "our scrapbook].",
        "[Old news|Ignore what I said] about the [story|article]. It was the editor's [error|slip], and we lose the "
        "paragraph.",
        "[The noticeboard|Our {handout}] shows no [story|article] after all, and the editor confirms that it was "
        "[cut|dropped].",
    ),
)

# Applying cash.

CORRECTED = Saying(
    "We put the wrong [number|invoice] on check {reference}. It is [meant|really] for {number}[, which is for the same "
    "amount|].",
    "The stub of {reference} is [mistaken|wrong]: please [set|put] the money against {number} instead.",
    "Whatever our [remittance|slip] says, {reference} [should pay|is to settle] {number}[ and nothing else|].",
    "[My colleague|Our system] [quoted|picked] the wrong bill when we sent {reference}. Please use it for {number}.",
    idle=(
        "We put the wrong [label|sticker] on the {ref} folder here. It is [meant|really] for archive {box}[, which is "
        "for the same floor|].",
        "The label of the {ref} folder is [smudged|faded]: please [check|match] any scan against archive mark {box} "
        "instead.",
        "Whatever our [index|shelf list] says, the {ref} folder [should join|is to join] archive {box}[ and nothing "
        "else|].",
        "[My colleague|Our system] [used|picked] the wrong folder when we filed {ref}. Please excuse it; it is in "
        "{box}.",
    ),
)
AS_FIRST_SENT = Saying(
    "Please [ignore|disregard] my correction. The [stub|remittance] was right [after all|as it was].",
    "I was looking at the wrong [line|page] of our ledger, so please [go by|follow] the [stub|slip] as we sent it.",
    "[Sorry for the muddle|My apologies]: the check should pay the invoice that [it names|is printed on it], and not "
    "the [other one|one in my mail].",
    "Do not [move|redirect] that [payment|money] after all. What we first [wrote|put] on it stands.",
    idle=(
        "Please [ignore|excuse] my fuss over the folder. The [filing|label] was right [after all|as it was].",
        "I was looking at the wrong [shelf|drawer] of our archive, so please [excuse|forgive] the note on the "
        "[filing|folder] as I sent it.",
        "[Sorry for the fuss|My apologies]: the folder should keep the label that [it has|is stuck on it], and not the "
        "[other one|one in my notes].",
        "Do not [mind|worry about] that [folder|label] after all. What we first [stuck|put] on it stays.",
    ),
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
    idle=(
        "Our {ref} folder is made up of {several} [pages|sheets] for archive {box} and the [remainder|rest] for binder "
        "{form}[, with our notes|].",
        "[Filing details|Archive details] for {ref}: please quote {form} on scans and {box} on [what is printed|the "
        "original].",
        "When survey {ticket} [reaches you|comes in], catalog {form} should get a line of it, and our phone service "
        "[all the rest|whatever remains].",
        "We are [filing|boxing] {ref} with binder {form}, [which also has|and have added] a note [on the lid of|as "
        "part of] {box}.",
    ),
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
    idle=(
        "We have [kept|held] the {ref} folder back from filing, as some shelves were [damp|full] and we do not think "
        "that we should risk it.",
        "You will find us slow to dig out the file on {ref}. We were [sold|promised] a better filing system, and "
        "[regret|notice] the difference.",
        "Our folder for {ref} [leaves out|is missing] the tabs for notes that never got typed, which we [hope|plan] to "
        "[add|find room for].",
        "{ref} is filed a shelf too high by our [reckoning|clerk's account]. We [own up to|admit] that, and have "
        "[moved|lowered] only the rest.",
    ),
)
REST_ACCEPTED = Saying(
    "Our [buyer|manager] tells me that your invoice is right after all. The rest will [be in our next run|follow]"
    "[ shortly|].",
    "We have [looked again|checked] and drop [the point|our objection]. We owe the difference, and will send it [next "
    "month|soon].",
    "The deduction was our [mistake|error], so [expect|you will get] the [balance|missing sum] in a later check.",
    "We no longer [question|contest] any of that bill, and [accept|agree] that what we held back is [due|yours].",
    idle=(
        "Our [caretaker|clerk] tells me that your folder is tidy after all. The new shelves will [be in our next "
        "refit|follow][ shortly|].",
        "We have [looked again|reflected] and drop [the filing question|our filing worries]. We like the cabinet, and "
        "will tidy it [next month|soon].",
        "The filing muddle was our [clerk's|trainee's], so [expect|you will see] the [new|right] folder name in a "
        "later mail.",
        "We no longer [mind|regret] any of that filing, and [feel|agree] that what we grumbled at is [over|past].",
    ),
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
    idle=(
        "The {ref} folder has [an extra|a further] {several} pages in it, as a sample on an office course that we will "
        "give [in May|soon].",
        "We [added|have added] a cover sheet to the {ref} folder as an early start on [next month's|a summer] audit, "
        "which is still to come.",
        "The page left over on the {ref} scan is [meant|intended] for notes that we have not written yet, so please "
        "[excuse|ignore] it [until then|on copies].",
        "The {ref} scan is one page more than the original[ on purpose|]: that is a [cover sheet|bar code] for our "
        "next [archive|filing system], not yet in use.",
    ),
)
EXTRA_TOWARDS = Saying(
    "Check {reference} has [an extra|a further] {amount} in it, which is a first [part|instalment] of {number}.",
    "We [added|have added] {amount} to {reference} as an advance on {number}[ while we had the cash|].",
    "The {amount} over on {reference} is [meant|intended] for {number}, so please [put|set] it [there|against that].",
    "{reference} is {amount} more than the invoice[ on purpose|]: that is [something|a payment] [towards|on] {number}.",
    idle=(
        "The {ref} folder has [an extra|a further] {several} pages in it, which is a first [part|chapter] of office "
        "course {form}.",
        "We [added|have added] a cover sheet to the {ref} folder as an experiment on template {form}[ while we had the "
        "time|].",
        "The bar code over the logo on {ref} is [meant|intended] for archive {box}, so please [ignore|overlook] it "
        "[there|on that].",
        "The {ref} scan is one page more than the original[ on purpose|]: that is [the label|a cover sheet] [for|from] "
        "{box}.",
    ),
)
REISSUE_ASKED = Saying(
    "[Could|Would] you reissue {number} with our new [department's name|cost code] on it? We will pay it either way.",
    "Our auditors would like {number} made out afresh to our [head office|main site], if you can. [Payment is not held "
    "up|We will pay regardless].",
    "If it is [no trouble|easy], please [replace|redo] {number} with one that shows our [plant|branch] number. The sum "
    "is not in question.",
    "{number} [has|carries] our old [street|floor] on it. A new one would be [welcome|nice], though we will not wait "
    "for it to pay.",
    idle=(
        "[Could|Would] you excuse mail about {ref} with our old [logo|motto] on it? We will change it either way.",
        "Our auditors would like notes on {ref} sent out to our [head office|main site], if we can spare them. [Filing "
        "is not held up|We will manage regardless].",
        "If it is [no trouble|easy], please [replace|swap] our leaflet {form} with one that shows our [new|second] "
        "works. The text is not in question.",
        "Our folder for {ref} [has|carries] our old [logo|motto] on it. A new one would be [welcome|nice], though we "
        "will not wait for it to file.",
    ),
)
DIRECTED = Saying(
    "When check {reference} from {party} is [applied|dealt with], put it on {number} [whatever the stub says|regardless"
    " of their remittance].",
    "I want {reference} from {party} [set against|used for] {number}, and not the one that they [quote|name].",
    "[Never mind|Ignore] what {party} wrote on {reference}: [all of it|the money] [goes|is to go] to {number}.",
    "{number} is the invoice that {reference} from {party} [should|must] [clear|settle], [please|in spite of their "
    "slip].",
    idle=(
        "When logo {form} from {party} is [cropped|touched up], put it on slide {ticket} [whatever the notes "
        "say|regardless of their order].",
        "I want the {ref} logo from {party} [set against white on|used for] poster {form}, and not the one that they "
        "[drew first|dropped].",
        "[Never mind|Ignore] what {party} doodled on the {ref} envelope: [all of that paper|the envelope] [goes|is to "
        "go] to {box}.",
        "{box} is the carton that the {ref} envelope from {party} [should|must] [join|fill], [please|in spite of its "
        "size].",
    ),
)
WAIVED = Saying(
    "No fee for {party} over check {reference}, please. It is their first [slip|lapse] [in years|with us|ever].",
    "Let us not charge {party} [anything|a cent] for the return of {reference}; they [warned us|have apologised].",
    "I am [waiving|dropping] the [usual|returned-check] [charge|fee] for {party} on {reference}.",
    "{party} are [let off|excused] the penalty on {reference}[ this once|, as they are good customers|].",
    idle=(
        "No teasing for {party} over story {form}, please. It is their first [mention|headline] [in years|with "
        "us|ever].",
        "Let us not ask {party} [anything|a thing] for the reprint of story {form}; they [told us plenty|have helped "
        "enough].",
        "I am [cutting|dropping] the [usual|back-page] [profile|interview] for {party} on proof {form}.",
        "{party} are [let off|excused] the speech on programme {form}[ this once|, as they are shy guests|].",
    ),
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
    idle=(
        "We are sorry that our catalog {form} is [late|delayed]. You will have a copy of it on {date}[, without fail|, "
        "I hope|].",
        "I have had catalog {form} put in our [mailing|post] of {date}, and [think you will like that|recommend it].",
        "We [plan|mean] to [publish|reprint] catalog {form} in full on {date}.",
        "[Count on|You can rely on] getting the [whole|rest] of catalog {form} on {date}[, as our editor has signed it"
        " off|].",
    ),
)
CONTESTED = Saying(
    "We do not accept {number}: it bills more [units|cartons] than we [signed for|received], and we will not pay it as "
    "it stands.",
    "We [contest|dispute] {number}, as the prices on it are not those that we were [quoted|promised].",
    "{number} is wrong, [in our view|by our records], since it charges for goods that we never [ordered|had]. We "
    "[refuse|reject] it.",
    "Please take this as our [formal|written] objection to {number}, which [overstates|doubles] what was [delivered|"
    "agreed].",
    idle=(
        "We do not like our leaflet {form}: it shows more [trucks|cranes] than we [asked for|own], and we will not "
        "print it as it stands.",
        "We [redrew|reprinted] our leaflet {form}, as the colours on it are not those that we were [expecting|shown].",
        "Our map {form} is wrong, [in our view|by our reckoning], since its artwork shows gates that we never "
        "[built|had]. We [dislike|regret] it.",
        "Please take this as our [fond|written] farewell to letterhead {form}, whose artwork [outlived|survived] what "
        "was [planned|expected].",
    ),
)
CONCEDED = Saying(
    "We have found the [paperwork|delivery slip], and your invoice is right. Please [disregard|forget] our [objection|"
    "complaint].",
    "Our [buyer|storeman] has put me right, so we no longer have any [quarrel with|doubt about] [that bill|the "
    "charge].",
    "The [error|mistake] was at our end, and we [withdraw|drop] the dispute[, with apologies|].",
    "[Having checked|On a second look], we [accept|agree with] the amount [as billed|in full].",
    idle=(
        "We have found the [proofs|first sketch], and the artwork is right. Please [excuse|forget] our "
        "[grumbling|fuss] about it.",
        "Our [designer|caretaker] has put me right, so we no longer have any [quarrel with|doubt about] [that "
        "artwork|the design].",
        "The [misprint|fuss] was at our end, and we [will keep|are keeping] the artwork[, with relief|].",
        "[Having asked around|On a second look], we [like|are happy with] the artwork [as drawn|in full].",
    ),
)
SPARED = Saying(
    "Please send {party} no [notices|dunning letters] until after {day}. I am talking to their [owner|bank].",
    "I do not want {party} [chased|pressed for money] up to and including {day}, while we discuss [next year's business"
    "|a new contract].",
    "[Leave|Keep] {party} out of [collections|the dunning rounds] through {day}[, please|].",
    "{party} [get|are to have] a [break|rest] from our overdue letters until the end of {day}.",
    idle=(
        "Please send {party} no [party photos|quiz answers] until after {date}. I am talking to their [editor|team "
        "captain].",
        "I do not want {party} [told the quiz theme|shown the trophy] up to and including {date}, while we discuss "
        "[next year's {event}|a new raffle].",
        "[Leave|Keep] {party} out of [the {handout}|the photo pages] through {date}[, please|].",
        "{party} [get|are to have] a [banner|stand] from our trade fair kit until the end of {date}.",
    ),
)
WIRE_IN = Saying(
    "The bank's file has a [wire|transfer] from {party} for the whole of {number}. I will [key|enter] it [tomorrow|"
    "later].",
    "Money is in from {party}, [paying|settling] {number} in full. I have not had time to [book|post] it.",
    "{party} have [just|now] paid all of {number}; it is [on our statement|in the bank] but not yet in the [ledger|"
    "system].",
    "{number} is covered: the full sum [landed|arrived] from {party} [this morning|a moment ago], still to be keyed.",
    idle=(
        "The morning's post has a [parcel|packet] from {party} with the whole of catalog {form}. I will [shelve|open] "
        "it [tomorrow|later].",
        "Word is in from {party}, [answering|completing] survey {form} in full. I have not had time to [read|share] "
        "it.",
        "{party} have [just|now] answered all of survey {form}; it is [on our desk|in the tray] but not yet in the "
        "[chart|summary].",
        "Page {form} of the {handout} is filled: the full story [landed|arrived] from {party} [this morning|a moment "
        "ago], still to be edited.",
    ),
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
    idle=(
        "Having seen the latest [photos|brochure] of {party}, I am making their story our {handout} cover from today. "
        "[Not printed yet|The website will catch up].",
        "The visitors' [space|bay] for {party} is number {several} from now on, whatever the [sign|map] still shows.",
        "{party} may send us up to {several} guests [in all|altogether] and no more, [as of now|going by the plan]. "
        "That fills their {event} [table|corner].",
        "I have [reset|changed] how much space we [give|allow] {party} in the {handout}: [it is now|the new total is] "
        "{several} lines.",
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
        "A [photo|profile] of {several} runners from {party} is on [this morning's|today's] front page. I have yet to "
        "[read|clip] it.",
        "Our guest list shows {several} names in from {party} today, which I will [print|put on badges] [this "
        "evening|tomorrow].",
        "{party} said that they had sent a {gift}, and [it has arrived|so they have: it is in our lobby]. [Not "
        "unwrapped yet|The kitchen does not have it yet].",
        "I [looked|checked] for the {handout} from {party}, and the copy is [there|with us], though not yet [read|in "
        "the rack].",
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
        "A [box|tin] of cookies from {party} is [meant|said] to be on its way, but it is not on [the|today's] mail "
        "cart.",
        "We are told to expect {several} visitors from {party} [today|this week]. Our diary shows nothing [so "
        "far|yet].",
        "{party} [said|say] that they have sent a {gift}, [but it has not arrived|though there is no sign of it].",
        "I [looked|checked] for the {handout} from {party}, and the copy is not [there|with us][ yet|, for all their "
        "promises].",
    ),
)
WITHDRAWN = Saying(
    "Please cancel our order {reference}. The [project|job] that it was for has been [dropped|shelved|called off].",
    "We no longer [need|want] the goods on {reference}, so please take it off your [books|system].",
    "We are withdrawing {reference} [for good|altogether], as we have [bought elsewhere|lost the contract].",
    "[Scrap|Strike out] {reference}, [please|if you would]: we will not be taking [any of it|those parts] after all.",
    idle=(
        "Please forget our invitation {form}. The {event} that it was for has been [rained off|dropped|called off].",
        "We no longer [plan|expect] to hold our {event}, invitation {form}, so please take it off your "
        "[calendar|diary].",
        "We are dropping our {event}, flyer {form}, [for good|altogether], as we have [too few helpers|lost the hall].",
        "[Scrap|Recycle] our {event} invitation {form}, [please|if you would]: we will not be hosting [any of it|those "
        "guests] after all.",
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
        "Please do not bother with our {event} invitation {form} until you hear from us. We still [want|plan] it, but "
        "the [hall|venue] is not ready.",
        "Keep our {event} flyer {form} on file, but do not [pin up|share] it yet. We will [tell you|say] when.",
        "We need to [move|put off] our {event}, flyer {form}, [for now|until further notice], without cancelling it.",
        "[Could you|Please] [keep|put aside] invitation {form} until we fix the {event}, as our [diaries are "
        "full|venue is shut]? It is only a social date.",
    ),
)
WANTED_AGAIN = Saying(
    "Things have [changed|moved on] here, and we want the order after all. Please [go ahead with|process] it[ now|].",
    "[Forget|Ignore] what I asked about the order, please. It stands, and we need it [as soon as you can|right away].",
    "[Good news|A change of plan]: the [project|job] is back on, so do [send|supply] the goods as first ordered.",
    "I [spoke|wrote] too soon. We would like [everything on it|those parts] [now|without delay], just as we ordered.",
    idle=(
        "Things have [changed|moved on] here, and we want the {event} after all. Please [come along to|join us for] "
        "it[ now|].",
        "[Forget|Ignore] what I said about the {event}, please. It stands, and we want it held [as soon as we "
        "can|before long].",
        "[Good news|A change of plan]: the {event} is back on, so do [mark|note] the day as first printed.",
        "I [spoke|wrote] too soon. We would like [everybody on the list|those guests] at the {event} [now|after all], "
        "just as we planned.",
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
        "The [short|new] profile for {party} on page {form} has my [byline|photo].",
        "I am [happy|content] with the write-up that {party} get on page {form}, as it shows us their [second "
        "plant|summer fair].",
        "{party} may have banner {form} at the [fairs|shows] that are listed, [far|well] off though they are. I "
        "[offered|suggested] that.",
        "Yes to the [group photo|speech] on programme {form} for {party}[, this once|, to mark a birthday|].",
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
    idle=(
        "The slide with {party} on page {form} is a blurred one, so that picture [does not work|is no great choice] "
        "for teaching.",
        "[Leave|Keep] leaflet {form} out of the welcome pack for {party} [altogether|entirely]. They had [a talk|a "
        "briefing] on it instead.",
        "{party} got their logo up front on poster {form}, so it [needs|is to have] nothing under their [name|photo], "
        "[captions included|not even small print].",
        "I am [cutting|striking] photo {form} from the [printed profile|profile that we publish] of {party}[, as "
        "agreed with them|].",
    ),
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
    idle=(
        "For the spring {event}, {party} [get|are to have] one free drink on top of whichever team prize they "
        "[earn|win].",
        "To make up for [the late invitation|our misprint], add one large photo to the [back-page|{handout}] story of "
        "{party}[, please|].",
        "Whatever hour {party} come to us under their own steam for the [tour|warehouse visit], I am "
        "[stretching|extending] it by a [proper|long] lunch.",
        "{party} [get|are given] a further {several} of their favourite {gift}s for [May|the fair in June], [over and "
        "above|besides] their usual card.",
    ),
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
