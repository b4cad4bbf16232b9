"""What is said about colleagues: their expense claims, and their leaving."""

from worlds.company.wording import Saying
from worlds.company.writing import ANY, Letter, Remark, Topics

# Expense claims.

DEARER_ROOM = Saying(
    "Everything in {city} was [full|booked up], so I am [happy|content] for {name} to have the room at {amount} on "
    "{number}[ this once|].",
    "The {amount} night in {city} that {name} has on {number} is [all right|fine] by me; there was nothing [cheaper|"
    "else].",
    "I [allow|authorise] {name} to go over the [hotel cap|usual rate] on {number}, up to the {amount} that {city} "
    "cost.",
    "{name} may claim the whole {amount} for [lodging|the bed] in {city} on {number}, [cap or no cap|dear as it is].",
    idle=(
        "Every meeting room was [full|booked up], so I am [happy|glad] for {name} to have our office for the call to "
        "{city} on {weekday}.",
        "The report on {city} that {name} has written for the trip on {number} is [clear|full of good ideas]; there "
        "was nothing to add.",
        "I [asked|invited] {name} to go over the {city} trip on {number} for me, at our next team meeting.",
        "{name} may not answer on {number} on {weekday}; the [safety|first aid] course runs for the whole "
        "[morning|day] and has no break.",
    ),
)
RECEIPT_SENT = Saying(
    "I have [found|dug out] the receipt from {merchant} for {amount} on {number}, and here is [the scan|a photo of "
    "it].",
    "[Attached|Enclosed] is the duplicate receipt for {amount} that {merchant} [sent|gave] me, to go with {number}"
    "[ please|].",
    "{number} went in without proof of the {amount} fare. {merchant} have [now|since] issued [a proper|their] receipt, "
    "which I [attach|enclose].",
    "The invoice marked paid that {merchant} gave me for the {amount} on {number} [turned up|was] in my [coat|bag], "
    "and comes with this mail as proof.",
    idle=(
        "I have [found|worked out] how the app saves drafts, and {number} took me [much less time|half the time] "
        "after that.",
        "[Thank you|Many thanks] for the guide to the expenses app that you [sent|gave] me, which helped with "
        "{number}[ a lot|].",
        "{number} went in from my phone without any trouble. IT have [now|since] issued [a newer|their latest] version "
        "of the app, which I [like|recommend].",
        "The diary that I thought I had left in {city} on the trip for {number} [turned up|was] in my [coat|bag], so "
        "nobody will be ringing you about it.",
    ),
)
RECEIPT_LOST = Saying(
    "I have not [found|dug out] the receipt from {merchant} for {amount} on {number}, so here is [a scan|a photo] of my"
    " card statement.",
    "I asked {merchant} for a [duplicate|copy of the] receipt for {amount}, to go with {number}, but they [will not "
    "give one|have none].",
    "{number} went in without proof of the {amount} fare. {merchant} [cannot|refuse to] issue any, so I [attach|"
    "enclose] my [bank|card] statement.",
    "The paper that {merchant} gave me when I paid the {amount} on {number} is not in my [coat|bag], and [must be|is] "
    "lost[ for good|].",
    idle=(
        "I have not [found|seen] a way to sort the lines of {number} by amount in the app, so they are in the order "
        "that I typed them.",
        "I asked IT for a [larger|clearer] font in the app, as {number} is hard to read on a phone, but they [will not "
        "change it|have none].",
        "{number} comes out very small on paper. The app [cannot|will not] print it any larger, so I [saved|kept] my "
        "own copy as a PDF.",
        "The [scarf|umbrella] that I took to {city} on the trip for {number} is not in my bag, so if anybody rings "
        "about one, it [must be|is] mine.",
    ),
)
WITH_WINE = Saying(
    "The bill from {merchant} on {number} is not itemised. It was a [main course|steak] and [two glasses of wine|a "
    "bottle of red].",
    "You may wonder about {merchant} on {number}: that figure is my [supper|dinner] and [a couple of beers|a whisky].",
    "What I claim for {merchant} on {number} [takes in|includes] the [cocktail|cider] that I had [with the food|"
    "afterwards].",
    "I had [a gin and tonic|some champagne] at {merchant}, and [it is part of|have left it in] the [sum|line] on "
    "{number}.",
    idle=(
        "The trip to {city} on {number} is not the first of my visits, and the [staff|people] there [knew|remembered] "
        "me at once.",
        "You may find me hard to reach about {number} on {weekday}: there is [a course|training] until noon, and "
        "[meetings|calls] after that.",
        "What I learned in {city}, on the trip for {number}, [is all in|has gone into] the [report|notes] that I wrote "
        "[for the team|afterwards].",
        "I had [a warm welcome|some useful talks] in {city}, and [have said so|it is all] in my report of the trip on "
        "{number}.",
    ),
)
WITHOUT_WINE = Saying(
    "The bill from {merchant} on {number} is only the [main course|steak]. I paid for [two glasses of wine|a bottle of "
    "red] [separately|myself].",
    "You may wonder about {merchant} on {number}: that figure is my [supper|dinner], as I left [a couple of beers|a "
    "whisky] off it.",
    "What I claim for {merchant} on {number} [leaves out|excludes] the [cocktail|cider] that I had [with the food|"
    "afterwards].",
    "I had [a gin and tonic|some champagne] at {merchant}, [but it is no part of|and have kept it out of] the [sum|"
    "line] on {number}.",
    idle=(
        "The app on my phone only shows me the [top|first line] of {number}, and the rest loads after [a minute|some "
        "time]. No harm done.",
        "You may get an automatic reply if you write about {number}: that is my mistake, as I left my "
        "[out-of-office|away message] on.",
        "What I wrote for the team about {city}, the trip on {number}, is on the [intranet|shared drive] with the rest "
        "of my notes.",
        "I had [a long wait|slow service] at {merchant}, [but it did no harm to|but nothing that spoiled] the trip on "
        "{number}.",
    ),
)
ON_THE_CARD = Saying(
    "The {amount} to {merchant} for {name}, on {number}, was [charged to|put on] the [company|corporate] card[, I see|"
    "].",
    "The firm's card statement [has|shows] the {amount} fare with {merchant} that {name} [lists|claims] on {number}, so"
    " we paid it.",
    "{merchant} billed us [directly|on our travel account] for the {amount} [ticket|booking] of {name} that is also on "
    "{number}, and we have [paid|settled] it.",
    "It was the firm, and not {name}, that [paid|settled with] {merchant} for the {amount} [journey|trip] on {number}"
    "[, going by our own books|].",
    idle=(
        "The page for the claim by {name}, {number}, was [very slow to open|slow to load] in the expenses app "
        "[today|this morning][, I see|].",
        "The firm's expenses app was [frozen|stuck] on the claim that {name} has on {number}, and we told IT.",
        "The expenses app logged us out [twice|without warning] while {name} and I had {number} open, and we have "
        "[reported|logged] it.",
        "It was the expenses app, and not {name}, that made {number} print [sideways|in such small type][, going by "
        "our own printout|].",
    ),
)
OWN_CARD = Saying(
    "[Ignore|Forget] what I said about the fare: [it|ours] was another traveller's [ticket|booking].",
    "I [misread|mixed up] the [statement|lines]. We never [paid|were charged] that fare[ at all|].",
    "[Correction|My mistake]: the fare came out of their own [pocket|money], and not [ours|the firm's].",
    "The [ticket|booking] numbers do not [match|agree], so what we paid for was a different [journey|trip].",
    idle=(
        "[Ignore|Forget] what I said about the app: it was [only|just] an out-of-date browser.",
        "I [was wrong about|was unfair to] the app. It never does that in [another|a newer] browser.",
        "[Correction|My mistake]: the trouble came from the [browser|office network], and not the app[ itself|].",
        "The app does not do it on [another|a second] [computer|machine], so what we saw was a browser problem.",
    ),
)
OUR_CARD = Saying(
    "The [ticket|booking] numbers [match|agree] too, so it is the same [journey|trip].",
    "The travel [agent|desk] [confirms|says] that the fare was paid by [us|the firm][, and not by them|].",
    "I [checked|made sure] that it was not another traveller's [ticket|booking], and it is theirs.",
    "[To confirm|No mistake]: the fare came out of [our|the firm's] money, and not their own [pocket|account].",
    idle=(
        "The app does it on [another|a second] [computer|machine] too, so it is the same for everybody.",
        "The [help|IT] desk [confirms|says] that the fault in the app was caused by [its makers|an update][, and not "
        "by us|].",
        "I [checked|made sure] that it was not the browser, and the app's makers agree that it is theirs to fix.",
        "[To confirm|No mistake]: the fault is in [our|the firm's] app, and not in their own [browser|network].",
    ),
)
FARE_REFUNDED = Saying(
    "Good news: {merchant} has [given|paid] me back the [whole|full] {amount} on {number}, because of the [delay|"
    "breakdown].",
    "After my [complaint|letter], {merchant} put the {amount} from {number} back [on my card|in my account].",
    "The {amount} fare on {number} [ended up costing|has cost] me nothing, as {merchant} [refunded|returned] it [this "
    "week|in full].",
    "Since I [filed|sent in] {number}, I have had a [check|transfer] from {merchant} for all {amount} of the [fare|"
    "journey].",
    idle=(
        "Good news: {merchant} has [given|sent] me back the [jacket|notebook] that I left on the trip for {number}, "
        "because of the name in it.",
        "After my [call|note], IT put the app back on my [phone|tablet], with a copy of {number}.",
        "Filling in {number} [ended up taking|took] me no time at all, as the app [remembered|already had] my details.",
        "Since I [filed|sent in] {number}, I have had a [kind note|call] from my hosts in {city}, with thanks for all "
        "the [help|advice].",
    ),
)
FARE_KEPT = Saying(
    "Bad news: {merchant} will not [give|pay] me back any of the {amount} on {number}, in spite of the [delay|"
    "breakdown].",
    "After my [complaint|letter], {merchant} [said sorry|apologised], but is keeping the {amount} from {number}[ all "
    "the same|].",
    "I hoped that the {amount} fare on {number} would be [refunded|returned], but {merchant} [said no|turned me down].",
    "Since I [filed|sent in] {number}, I have had a [letter|call] from {merchant}, but not a cent of the {amount} "
    "[fare|that I paid].",
    idle=(
        "Bad news: {merchant} cannot find any sign of the [gloves|cap] that I left behind on the trip for {number}.",
        "After my [call|note], IT [said sorry|apologised] that the app is so slow to open {number}, but can do nothing "
        "about it[ yet|].",
        "I hoped that the app could be set to [text|alert] me with any news of {number}, but IT [said no|told me that "
        "it cannot].",
        "Since I [filed|sent in] {number}, I have had a [survey|questionnaire] from {merchant}, but not a minute to "
        "[fill it in|look at it].",
    ),
)
STAYED_ON = Saying(
    "The work in {city} was over by noon on {day}, and I kept my room that night only to see [my sister|an old friend|"
    "a show|the game].",
    "I could have come [home|back] from {city} on {day}, but took that night [at the hotel|in town] as a [holiday|"
    "break].",
    "My night of {day} in {city} was [private|for my own pleasure], as the [business|job] had [ended|finished] that "
    "morning.",
    "Nothing to do with work kept me in {city} after the morning of {day}; I [stayed on|slept there] until the next "
    "day to [go fishing|visit family|see the sights].",
    idle=(
        "The rain in {city} was over by noon on the first day, and I had nothing worse than [wet shoes|a damp coat] "
        "for the rest of the trip.",
        "I could have [rung|called] you from {city} with a question on the app, but found the answer [in the guide|on "
        "the intranet].",
        "Sorry if anybody tried to ring me in {city}: the signal [on site|indoors] was [weak|poor], and calls did not "
        "reach me until the evening.",
        "Nothing much has changed in {city} since I was there before; I would be glad to [pass on directions|give a "
        "few tips] to whoever goes next.",
    ),
)
CONFIRMED = Saying(
    "Yes, I asked for the trip on {number}. The usual rules apply to its lines.",
    "The trip on {number} was on my say-so, though I have not checked the lines.",
)
DISOWNED = Saying("I never agreed to the trip on {number}, and it was not for us.", "No, {number} was no trip of ours.")

FROM_A_CLAIMANT = tuple(
    Letter("expenses", ANY, "My claim {number}", text)
    for text in (
        "I have put in {number} for {total}, for the trip to {city}. [Does it go out with|Would it make] the next "
        "payroll?",
        "The [dates|merchants' names] on {number} may look [cramped|odd], as I typed them on my phone.",
        "For next time, is there a hotel in {city} that we prefer? I chose my own for {number}.",
        "I [left my charger|lost an umbrella] in {city}, and am not claiming for that on {number} or anywhere else.",
        "The [meeting|visit] behind {number} went well, and I may have to go back to {city} around {date}.",
        "I would not [recommend|go back to] {merchant}, which is on {number}: [the wait was long|it was very noisy].",
        *(text for one in (RECEIPT_LOST, WITH_WINE, FARE_REFUNDED, STAYED_ON) for text in one.idle),
    )
)
ABOUT_A_TRIP = (
    Remark("finance", ANY, "[Good work by|I hear good things of] {name} in {city}. The trip is the one on {number}."),
    Remark("finance", ANY, "I have put {number} from {name} in [this month's forecast|my travel sheet], at {total}."),
    Remark("finance", ANY, "{name} says that [parking|getting a cab] in {city} is [hopeless|easy], for whoever goes."),
    *(Remark("finance", ANY, text) for one in (DEARER_ROOM, ON_THE_CARD) for text in one.idle),
)

# Leavers.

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
