"""What is said about colleagues who are leaving."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

MOVED = Saying(
    "I have agreed with {name} that their last day is now {day}[, whatever was said before|, and not the one in their "
    "letter|].",
    "The [leaving|end] date for {name} [moves|changes] to {day}[, as we settled between us|].",
    "{name} [works|is with us] up to and including {day}, [in place of|and not] the date that we first [set|had].",
    "I am [making|declaring] {day} the [final|closing] day of [employment|service] for {name}.",
    idle=(
        "I have agreed with {name} that their training record will list all of their safety courses[, whatever the "
        "form says|, and not just the latest|].",
        "The reference call for {name} [moves|has moved] to {date}[, as that suits both of us|].",
        "{name} [is|appears] in the staff directory by their full name, [in place of|and not] the short one that we "
        "first [used|had].",
        "I am [writing|drafting] a [short|personal] letter to recommend {name} to their college.",
    ),
)
STAYING = Saying(
    "[Pleased|Glad] to say that {name} asked to take back their notice, and I have [said yes|agreed].",
    "I have [accepted|granted] the request from {name} to [withdraw|cancel] their resignation.",
    "{name} is not leaving after all: they [had second thoughts|changed their mind], and I am [keeping them on|letting "
    "them stay][ for good|].",
    "We talked it [over|through], and I have [decided|agreed] that {name} [carries on|remains] in the [job|post].",
    idle=(
        "[Pleased|Glad] to say that {name} asked to give my name as referee to their evening class, and I have [said "
        "yes|agreed].",
        "I have [accepted|granted] the request from {name} to [see|have a copy of] their training record.",
        "{name} is not missing a fire safety certificate after all: we had [mixed it up with another|misfiled it], and "
        "I am [sending|giving] them a copy.",
        "We talked it [over|through], and I have [decided|agreed] that {name} should be [thanked|credited] in our "
        "induction guide.",
    ),
)
NOT_STAYING = Saying(
    "[Sorry|Sad] to say that {name} asked to take back their notice, and I have [had to say no|refused].",
    "I have [turned down|declined] the request from {name} to [withdraw|cancel] their resignation.",
    "{name} [had second thoughts|changed their mind] about leaving, but I [cannot keep them on|am not letting them "
    "stay][, as the post is filled|].",
    "We talked it [over|through], and I have [decided|told them] that {name} cannot [carry on|remain] in the [job|"
    "post].",
    idle=(
        "[Sorry|Sad] to say that {name} asked to borrow our van to move house, and I have [had to say no|refused].",
        "I have [turned down|declined] the request from {name} to [use|book] the canteen on their birthday.",
        "{name} [asked|was hoping] for a parking space nearer the door, but I [cannot offer them one|do not have one "
        "to give][, as the row is full|].",
        "We talked it [over|through], and {name} [knows|accepts] that we cannot [have|allow] their dog in the "
        "[office|building].",
    ),
)
LEAVE_TAKEN = Saying(
    "I never [keyed|entered] the {days} days of leave that {name} took in [March|February], so the balance on file is "
    "too [high|generous].",
    "The [file|record] for {name} [misses|leaves out] {days} days of [leave|vacation] that they took last month.",
    "{name} had {days} days [off|of holiday] in March that [nobody booked|were not logged] against their [allowance|"
    "balance].",
    "The unused [leave|vacation] of {name} is really {days} less than [we show|is keyed], as I forgot to [log|report] a"
    " break.",
    idle=(
        "I never [keyed|entered] the safety course that {name} took in [March|February], so the training record on "
        "file is [too short|out of date].",
        "The training record of {name} [misses|leaves out] the [first aid|fire safety] course that they took last "
        "month.",
        "{name} had a [spreadsheet|first aid] course in March that [nobody logged|was not entered] against their name "
        "in the training record.",
        "The training record of {name} is really one course short, as I forgot to [log|report] the one on [safe "
        "lifting|data privacy].",
    ),
)
LEAVE_KEYED = Saying(
    "Checked my [diary|calendar], and those days were [taken|used] and [keyed|booked], so the file is right.",
    "[Ignore|Forget] what I said about the [leave|time off]. The [file|record] has it already.",
    "It [turns out|is clear now] that the People team [logged|entered] that break, so nothing more [comes off|is to be "
    "deducted].",
    "I [looked|checked] again, and the unused [leave|balance] that we show is [correct|right] as it is.",
    idle=(
        "Checked my [notes|diary], and that course was [passed|finished] and [keyed|logged], so their training record "
        "is right.",
        "[Ignore|Forget] what I said about the [course|training]. The [file|record] has it already.",
        "It [turns out|is clear now] that the People team [logged|entered] that course, so nothing [is missing|needs "
        "to be added].",
        "I [looked|checked] again, and the training [record|history] that we show is [correct|right] as it is.",
    ),
)
LEAVE_NOT_KEYED = Saying(
    "Checked my [diary|calendar], and those days were [taken|used] and never [keyed|booked].",
    "They [agree|confirm] that they [took|had] that [time off|break][, and that it is not on file|].",
    "I [thought|hoped] that the People team had [logged|entered] that break, but [they had not|no].",
    "I [looked|checked] again, and the unused [leave|balance] that we show is still too [high|large].",
    idle=(
        "Checked my [notes|diary], and that course was [passed|finished] and never [keyed|logged].",
        "They [agree|confirm] that they [took|passed] that course[, and that it is not on file|].",
        "I [thought|hoped] that the People team had [logged|entered] that course, but [they had not|no].",
        "I [looked|checked] again, and the training record that we show is still [one course short|out of date].",
    ),
)
LAPTOP_BACK = Saying(
    "The laptop from {name} was [handed in to|left with] me, though I have not [booked it in|logged it] yet.",
    "I have the [laptop|machine] of {name} on my [bench|shelf] now. The [register|system] will catch up next week.",
    "{name} has [returned|brought back] their [computer|notebook computer], whatever the [equipment list|file] says.",
    "A courier [dropped off|delivered] the [computer|laptop] that {name} had from us. [Not keyed yet|I will record it "
    "later].",
    idle=(
        "The old printer ticket from {name} was [passed on to|left with] me, though I have not [looked into it|read "
        "it] yet.",
        "I have the old printer ticket from {name} [in my queue|on my list] now. I will [get to it|catch up] next "
        "week.",
        "{name} has an old ticket open about the [upstairs|colour] printer, whatever the [dashboard|help desk summary] "
        "says.",
        "A colleague [passed on|sent me] the printer ticket that {name} had raised with us. [Not read yet|I will look "
        "into it later].",
    ),
)
WRONG_LAPTOP = Saying(
    "Wrong [serial number|asset tag]: that [computer|laptop] is somebody else's, and theirs is still [out|missing].",
    "No, the [computer|laptop] that I have is a [spare|loaner], not theirs, which has not [come back|turned up].",
    "I [opened|unpacked] the [bag|box], and there is only a [charger|dock] in it. They still have the laptop.",
    "I [spoke|posted] too soon, [sorry|I am afraid]. We do not have their [laptop|computer].",
    idle=(
        "Wrong [name|person]: that printer ticket is somebody else's, and theirs was [fixed|dealt with] long ago.",
        "No, the printer ticket that I have is [a test|a visitor's], not theirs, which has not been open in "
        "[weeks|months].",
        "I [opened|read] the printer ticket, and there is only a test message in it. We do not need to [fix|do] "
        "anything.",
        "I [spoke|posted] too soon, [sorry|I am afraid]. We do not have their printer ticket.",
    ),
)
RIGHT_LAPTOP = Saying(
    "The [serial number|asset tag] matches, so that [computer|laptop] is [theirs|the right one].",
    "The [computer|laptop] came with its [charger|dock] too[, all in good order|].",
    "I [opened|unpacked] the [bag|box], and their [machine|laptop] is in it, [safe and sound|working].",
    "I [wondered if|was afraid that] the computer was a [spare|loaner], but it is [their own|the one issued to them].",
    idle=(
        "The [extension|desk number] matches, so that printer ticket is [theirs|the right one].",
        "The printer ticket came with a [photo|screenshot] too[, which helps|].",
        "I [opened|read] the printer ticket, and their note is in it, [short and clear|about a paper jam].",
        "I [wondered if|was afraid that] the printer ticket was [a duplicate|another test], but it is [their own|a "
        "real one from them].",
    ),
)
LET_OFF = Saying(
    "We will not ask {name} to [pay back|repay] the advance. Call it a [leaving present|thank-you|parting gift].",
    "[Write off|Cancel] what {name} still owes on the [advance|salary advance][, please|].",
    "I am [forgiving|waiving] the money that we [lent|advanced] to {name}, so take none of it off their [final|last] "
    "pay.",
    "{name} [may|can] keep what they drew ahead of their [wages|salary]; [nothing is|none of it is] to be recovered.",
    idle=(
        "We will not ask {name} to [fill in|complete] the staff survey. [It is optional anyway|We have enough "
        "replies].",
        "Please [excuse|forgive] the wrong spelling of {name} on our [seating|floor] plan.",
        "I am [rewriting|redoing] the reference that we [drafted|wrote] for {name}, so none of the old draft [is to be "
        "used|will go out].",
        "{name} [may|can] still check what we wrote of their work for the {handout}; [nothing is|none of it is] to be "
        "printed before then.",
    ),
)
BONUS = Saying(
    "Please add a bonus of {amount} to the [final|last] pay of {name}, for [seeing the move through|a fine year].",
    "I want {name} to have {amount} [extra|more] with their [final|last] pay, as thanks for [training the new starters|"
    "staying late so often].",
    "I am [awarding|granting] {name} {amount} on top of what they are [due|owed] on leaving.",
    "{name} [gets|is to get] a [farewell|parting] payment of {amount}, [with|added to] their closing wages.",
    idle=(
        "Please join me in thanking {name} for their help with [our visitors|the interviews] last month.",
        "I want {name} to have a [mention|few lines] in the next {handout}, as thanks for [showing the new starters "
        "round|organising the blood drive].",
        "I am [sending|giving] {name} a list of their courses on top of the certificates that they asked for.",
        "{name} [gets|is to get] a [printed|signed] first aid certificate, [with|along with] the rest of the class.",
    ),
)
SUCCESSOR = Saying(
    "All the work that {name} leaves behind should [go|pass] to {successor}[, please|, from the day that they go|].",
    "Everything that {name} [owns|looks after] is for {successor} to [take on|carry on with].",
    "I have [picked|chosen] {successor} to [inherit|take over] the [files|documents] and lists of {name}[, all of them|"
    "].",
    "{successor} [succeeds|steps in for] {name}, and should [get|be given] [each|every one] of their work items.",
    idle=(
        "All the thanks for the [new seating plan|tidy supply room] should go to {name}[, please|, as it was their "
        "idea|].",
        "Everything that {name} [told|showed] us about the phone system has [proved|turned out to be] useful.",
        "I have [asked|reminded] {name} to [send|pass] me the photos that they took of the {event}[, all of them|].",
        "{name} [ran|led] the last fire drill for us, and should [get|be given] the credit for how [well|quickly] it "
        "went.",
    ),
)
MAIL_HELD = Saying(
    "I am [placing|putting] a hold on the mail of {name}, for a review of [last year's contracts|some old tenders].",
    "The [mail|mailbox] of {name} is under an audit hold until [I say otherwise|further notice].",
    "Nothing in the [inbox or archive|email account] of {name} may be [erased|lost] while my [inquiry|review] runs: "
    "[preserve|freeze] it.",
    "Audit needs every email of {name} [kept|preserved] as evidence, [from today|until I release it][, please|].",
    idle=(
        "I am [putting|including] {name} in my sample, for a routine review of [last year's|our] security training.",
        "The security training record of {name} is in my audit sample, [picked at random|as one of twenty].",
        "Nothing may be read into my choice of {name} for the review of security training: the names were "
        "[drawn|picked] at random.",
        "Audit has {name} in its sample for the security training review, [with every tenth name|purely by chance].",
    ),
)
HOLD_LIFTED = Saying(
    "I have [what I need|my copies], so the audit hold is [lifted|off][ as of now|].",
    "The [review|inquiry] is [over|closed], and their mail need not be [kept|preserved] any longer.",
    "[Counsel|Our lawyer] says that we can let [that mailbox|those emails] go, and I [release them|agree].",
    "I [withdraw|no longer stand by] my request to [keep|preserve] their [mail|messages].",
    idle=(
        "I have [what I need|my figures], so the training review is [done|finished][ as of now|].",
        "The training review is [over|closed], and they need not [answer|be asked] any questions.",
        "[The|Our] trainer says that they passed the security course, and [I can see that too|my list agrees].",
        "I [no longer|do not] need them in my training sample, as it is [big|large] enough.",
    ),
)
HOLD_STANDS = Saying(
    "The [review|inquiry] will take another [month|quarter] at least, so their mail [stays frozen|is still needed].",
    "[Counsel|Our lawyer] [agrees|insists] that the hold must [stay|go on].",
    "I was asked to let [that mailbox|those emails] go, and have [said no|refused][ for now|].",
    "I [repeat|stand by] my request to [keep|preserve] their [mail|messages].",
    idle=(
        "The training review will take another [week|month] at least, so the results [must wait|are not out yet].",
        "[The|Our] trainer [agrees|confirms] that the sample [must be random|is a fair one].",
        "I was asked to make the training sample smaller, and have [said no|refused][ for now|].",
        "I [stand by|am happy with] my sample for the training review.",
    ),
)
KEEP_OPEN = Saying(
    "Keep the carrier portal login of {name} [open|alive] after they go. The [label printers|dock scanners] still [run|"
    "work] under it.",
    "The carrier portal [login|account] of {name} must stay [open|active] for now, as the nightly tracking [feed|job] "
    "uses it.",
    "Do not [close|shut off] the access that {name} has to the carriers' [site|portal]; our [bookings|pickups] depend "
    "on it.",
    "When {name} goes, [do not touch|keep] their sign-in for the [freight|shipping] portal, which a script of "
    "ours [needs|relies on].",
    idle=(
        "Keep away from the network socket that {name} reported in {room}. The [cover|faceplate] is still "
        "[loose|hanging off], with bare wires under it.",
        "The network socket that {name} reported must stay [taped off|out of use] for now, as some of the "
        "[cable|wiring] is [loose|damaged].",
        "Do not [use|plug into] the network socket that {name} reported; our tester [shows|finds] a fault on it.",
        "When {name} tried the network socket in {room}, it did not work, so [do not|please do not] [use|rely on] it.",
    ),
)
MAY_CLOSE = Saying(
    "That job has its own [login|account] now, so theirs can [go|be closed] [as usual|with the rest].",
    "[Moved|Switched] everything over. No need to keep their [portal access|sign-in] [any more|now].",
    "Nothing [depends|runs] on that [account|login] any longer, so [shut|close] it.",
    "I [withdraw|no longer stand by] my request about the portal, as we have [found another way|a service account].",
    idle=(
        "That socket has a new [cable|fitting] now, so it can be used [as usual|with the rest].",
        "[Rewired|Replaced] the socket. No need to keep away from it [any more|now].",
        "Nothing is wrong with that socket any longer, so [use it|plug in].",
        "I [withdraw|take back] my warning about the socket, as we have [had it repaired|put in another one].",
    ),
)
STILL_NEEDED = Saying(
    "It will be [May|June] before we can [move|switch] that, so the [login|account] stays.",
    "Tried to [move|switch] it over, and [failed|got nowhere], so we still need their [portal access|sign-in].",
    "Even more [depends|runs] on that [account|login] than I thought, so do not [shut|close] it.",
    "I [repeat|stand by] my request about the portal, as we have [found no other way|no service account].",
    idle=(
        "It will be [May|June] before we can [rewire|replace] that socket, so the tape stays on.",
        "Tried to [fix|rewire] the socket, and [failed|got nowhere], so we still need [an electrician|the cabling "
        "firm].",
        "The other socket there is [loose|faulty] too, so do not [use|touch] it.",
        "I [repeat|stand by] my warning about the socket, as we have [no spare parts|found no way to fix it].",
    ),
)

PEOPLE = "People Manager"
ABOUT_A_LEAVER: Topics = (
    Remark("people", PEOPLE, "I have corrected the [postal address|middle name|phone number] that we had for {name}."),
    Remark("general", "Operations Manager", "The collection for {name} came to {cost}. Thank you, all."),
    Remark("it", "IT Technician", "The desk phone of {name} [now rings through to reception|has a new handset]."),
    Remark("people", "Account Manager", "Is there a card going round for {name}?", "Buyer", "Yes, it is at my desk."),
    Letter("payroll", PEOPLE, "About {name}", "I have sent the copy of last year's tax form that {name} asked for."),
    Letter("payroll", PEOPLE, "About {name}", "The pension provider has now sent {name} the yearly statement."),
    Letter("payroll", PEOPLE, "About {name}", "{name} has asked me for a reference, which I will write by {date}."),
)
