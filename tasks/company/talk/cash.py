"""What is said about customers' payments, and where they are to go."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

from .invoices import CUSTOMER_INVOICE
from .invoices import RECEIVABLES as CLERK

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

CASH_TOPICS = (*CHECK_POSTED, *CHECK_SEEN, *CUSTOMER_INVOICE)
