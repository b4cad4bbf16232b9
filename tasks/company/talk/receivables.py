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
        "The auditor has [sampled|picked] {reference} from {party}[, as one of twenty|, with no query behind it|].",
        "[This morning's|Today's] audit list has {reference} from {party} on it[, for sampling|, as a sample].",
        "[Routine request|There is one more request] from the [auditors|audit team]: {reference} from "
        "{party} has been sampled.",
        "We will not [be needing|need] the paper copy of {reference} from {party}, as the auditor [prefers|wants] it "
        "scanned.",
    ),
)
RETURN_STANDS = Saying(
    "I [rang|asked] the bank, and they have taken the money [back out|off our account][ already|].",
    "The bank will not [present|try] that check again[, so the return is final|, so it stays unpaid].",
    "I [wondered if|hoped that] I had misread the list, but [it is|that is] [their check|our item], and it did bounce.",
    "[The statement|Our account] now shows the [reversal|debit], so that money is [gone|not ours].",
    idle=(
        "I [rang|asked] the auditors, and they have [copied|downloaded] the scan off our [drive|portal][ already|].",
        "The auditors will not [need|ask for] that sample again[, so the scan is enough|, so it stays filed].",
        "I [wondered if|feared that] the auditor's login had expired, but it [works|is fine], and they did get the "
        "scan.",
        "[The audit portal|The audit folder] now shows the [scan|copy], so that job is [done|finished].",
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
        "The auditor has [written|rung]: the scan is perfectly clear, and our original "
        "[is not needed|does not have to go].",
        "That sample was the auditor's own [pick|choice], and the scan [has gone|is with them], so that is the end of "
        "it.",
        "[No rush|Do not worry] about the audit sample. It was the auditor's [usual|standard] request, and we keep the "
        "original.",
        "[The audit plan|The auditor's schedule] shows no [visit|meeting] after all, and they confirm that the scan "
        "[is enough|will do].",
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
        "We have trouble on the direct phone line. For help on {ref} it is [best|quickest] to ring the "
        "switchboard[, which is open all day|].",
        "The direct line of our office is [down|dead]: please [ring|call] the switchboard with questions on {ref} "
        "instead.",
        "Whatever our [letterhead|website] says, calls on {ref} [should go|are to go] to the "
        "switchboard[ and not the direct line|].",
        "[My colleague|Our electrician] [unplugged|cut off] the direct line when we moved desks. Please ring the "
        "switchboard for help on {ref}.",
    ),
)
AS_FIRST_SENT = Saying(
    "Please [ignore|disregard] my correction. The [stub|remittance] was right [after all|as it was].",
    "I was looking at the wrong [line|page] of our ledger, so please [go by|follow] the [stub|slip] as we sent it.",
    "[Sorry for the muddle|My apologies]: the check should pay the invoice that [it names|is printed on it], and not "
    "the [other one|one in my mail].",
    "Do not [move|redirect] that [payment|money] after all. What we first [wrote|put] on it stands.",
    idle=(
        "Please [ignore|disregard] my note on the phones. The direct line to AP is working [after all|as it should].",
        "I went by an old [notice|memo] from IT on our phones, so please [ring|use] the direct line as we have it "
        "listed.",
        "[Sorry for the bother|My apologies]: the phone is [fixed|working], so calls to it should reach this desk, and "
        "not the [switchboard|front desk].",
        "Do not [bother with|go through] the switchboard after all. We have the direct line back, and it works.",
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
        "Our AP team is made up of one clerk for questions on {ref} and [another|a trainee] for W-9 "
        "forms[, with our manager as cover|].",
        "[Office hours|Best times] for calls on {ref}: please try AP on [Mondays|Tuesdays] and the front desk the rest "
        "of the week.",
        "When our supplier survey (form {form}) [reaches you|comes in], the first page of it should be enough, and "
        "[all the rest|whatever follows] is optional.",
        "We are [keeping|storing] our record of {ref} as a PDF, which is [part of|a first step in] our move from "
        "paper.",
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
        "We have had trouble with our supplier portal, as some pages were [slow|blank], and we do not advise that you "
        "look up {ref} on it.",
        "You will find our supplier portal slow on pages like {ref}. We were [promised|sold] a faster server, and "
        "[regret|apologise for] the wait.",
        "Our portal page for {ref} [times out|logs out] for users that never changed the first password, which we "
        "[hope|plan] to [fix|sort out].",
        "{ref} is too slow to open on our supplier portal. We do not [know|yet know] why, and have only [just|today] "
        "told the help desk.",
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
        "Our [IT manager|help desk] tells me that the portal is fine after all. The login will "
        "[be the same as before|not change].",
        "We have [tested again|checked] and the portal [works|runs] as usual. We regret the trouble, and will "
        "[keep an eye on|watch] it.",
        "Our IT desk has [fixed|cleared] the portal fault, so you will [get in|log in] with the [same|usual] password.",
        "We no longer [see|get] any of that trouble on the portal, and [hope|trust] that what we changed is "
        "[enough|the cure].",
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
        "Our file on {ref} has a [signed|current] W-9 from you in it, so that is one form that we will not "
        "[ask for|need] this year.",
        "We [took|have taken] the address from our file on {ref} for our [yearly|summer] supplier survey, which has "
        "not gone out yet.",
        "The colleague taking over questions on {ref} has not started yet, so please [write to|ring] this desk "
        "[until she does|until then].",
        "Our copy of {ref} is a scan rather than paper: that is [a trial|a first step] for our new filing system, not "
        "yet in full use.",
    ),
)
EXTRA_TOWARDS = Saying(
    "Check {reference} has [an extra|a further] {amount} in it, which is a first [part|instalment] of {number}.",
    "We [added|have added] {amount} to {reference} as an advance on {number}[ while we had the cash|].",
    "The {amount} over on {reference} is [meant|intended] for {number}, so please [put|set] it [there|against that].",
    "{reference} is {amount} more than the invoice[ on purpose|]: that is [something|a payment] [towards|on] {number}.",
    idle=(
        "Our file on {ref} has [an insurance certificate|a W-9] from you in it, which is all that our "
        "[auditors|buyers] need.",
        "We [added|have added] this mailbox to our contacts while we had {ref} [on screen|open], so mail from you gets "
        "through.",
        "The scan of {ref} is [clear|sharp] enough for our files, so please do not [mail|post] a paper copy of it.",
        "Our AP desk is taking more calls than usual[ this week|]: email is [better|quicker] for anything on {ref}.",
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
        "[Could|Would] you start any mail on {ref} with our company name? We will find it faster that way.",
        "Our auditors would like {ref} and others like it scanned, if we can. "
        "[It is not a job for you|We will not need help].",
        "If it is [no trouble|easy], please [keep|leave] {ref} in the subject line of mail that goes to our "
        "[AP|accounts] desk. The format is not important.",
        "Our file on {ref} [has|shows] an old fax number. Email would be [easier|quicker] for us, though, so we will "
        "not use it.",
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
        "When {party} are [shown|taught] the portal, I will put {reference} on screen, as they [know|recognise] it.",
        "I want {reference} from {party} [as the|as our] training example, and not the one that trainees "
        "[have seen|know].",
        "[Never mind|Do not bother] asking who sent {reference} from {party}: [the name|their extension] is on file.",
        "{reference} from {party} is the one that I had open when the system [froze|crashed], "
        "[should IT ask|if IT ask].",
    ),
)
WAIVED = Saying(
    "No fee for {party} over check {reference}, please. It is their first [slip|lapse] [in years|with us|ever].",
    "Let us not charge {party} [anything|a cent] for the return of {reference}; they [warned us|have apologised].",
    "I am [waiving|dropping] the [usual|returned-check] [charge|fee] for {party} on {reference}.",
    "{party} are [let off|excused] the penalty on {reference}[ this once|, as they are good customers|].",
    idle=(
        "No audit questions for {party} over {reference}, please. It is our own [filing|paperwork] that is "
        "[tested|checked].",
        "Let us not [trouble|bother] {party} for their copy of {reference}; the auditors [say ours will do|have ours].",
        "I am [filing|saving] the [audit|auditor's] [notes|checklist] for {party} on {reference}.",
        "{party} are on the audit list over {reference} [by chance|at random][ this year|, as they are drawn by lot|].",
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
        "We are sorry that our phone line is [so busy|hard to reach]. You will get all answers on {ref} by "
        "email[, without the wait|, I hope|].",
        "I have had you put in the mailing for our PDF newsletter of {date}, and "
        "[hope that is all right|think it is worth reading].",
        "We [plan|are due] to close the office on {date} for [IT|AP] training.",
        "[Count on reaching|Feel free to ring] this desk with questions on "
        "{ref}[, as our receptionist has my extension|, as I work full time].",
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
        "We do not recommend our supplier portal today: it takes more than a minute to open {ref}, and we will "
        "[restart|update] it as soon as we can.",
        "We are [fixing|updating] the portal page for {ref}, as the phone numbers on it are not those that we "
        "[use|were given this year].",
        "Our supplier portal is slow to open {ref}, [by all accounts|in our experience], since it runs on a server "
        "that we never [replaced|upgraded]. We regret it.",
        "Please take this as our [early|advance] notice of work on the supplier portal, which is what "
        "[slows|was slowing] pages like {ref}.",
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
        "We have found the [fault|bad setting], and the portal is in order. Please [use|keep] your [usual|old] login.",
        "Our [IT manager|technician] has put the portal right, so we no longer have any [trouble with|worries about] "
        "[that site|it].",
        "The portal [fault|trouble] was at our end, and we [fixed|have mended] it[, with apologies|].",
        "[Having tested it|On a second try], we find the portal [works as usual|back in order].",
    ),
)
SPARED = Saying(
    "Please send {party} no [notices|dunning letters] until after {day}. I am talking to their [owner|bank].",
    "I do not want {party} [chased|pressed for money] up to and including {day}, while we discuss [next year's business"
    "|a new contract].",
    "[Leave|Keep] {party} out of [collections|the dunning rounds] through {day}[, please|].",
    "{party} [get|are to have] a [break|rest] from our overdue letters until the end of {day}.",
    idle=(
        "Please book no site visit to {party} until after {date}. I am told the [lobby|parking lot] is to be redone.",
        "I do not want to set up [a|the] tour for {party} until after {date}, while we paint and [tidy|refit] the "
        "showroom.",
        "{party} [work|are to work] out of [a|the] branch office through {date}[, same phone number|].",
        "{party} [get|are to have] a [display stand|sample case] from our showroom [until|up to] the end of {date}.",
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
        "The mailbox has a [thank-you|kind note] from {party} for the copy of {ref} that I sent. I will [file|save] it "
        "[tomorrow|later].",
        "Feedback is in from {party}, [answering|completing] our survey in full. I have not had time to [read|share] "
        "it.",
        "{party} have [just|now] sent all of their new phone numbers; the list is [on our drive|in the mailbox] but "
        "not yet in the [directory|address book].",
        "The scanning is done: {ref} and the letters from {party} were copied [this morning|a moment ago], still to be "
        "indexed.",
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
        "The contact for {party} on {ref} works part time, so that phone "
        "[does not get answered|does not get picked up] on {weekday}s.",
        "[Leave|Keep] {ref} out of the handouts for the visit to {party}. They had [a scan|their own copy] of it "
        "already.",
        "{party} got their portal login set up, so {ref} shows on it under their own name, and nothing needs "
        "[printing|mailing|to be printed].",
        "For the [next|lunch] meeting with {party}, I [took|borrowed] the copy of {ref} from the "
        "files[, as they like paper|].",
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
        "For the [spring|summer] trade show, {party} [get|are to have] two visitor passes, good on whichever of the "
        "days they [prefer|choose].",
        "To make up for [the missed meeting|my short call], the next visit to the [buyers|plant] of {party} gets a "
        "whole afternoon.",
        "Whatever day {party} come to {site} for their [tour|site visit], I am starting it in the [new|main] "
        "warehouse.",
        "{party} [asked for|are getting] a further {several} copies of the catalog for "
        "[their branches|their workshop], [over and above|besides] their usual one.",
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
