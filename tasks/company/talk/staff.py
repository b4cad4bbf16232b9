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
        "Everything in the annex was [full|booked up], so I am [happy|content] for {name} to have the board room at "
        "noon on booking {ticket}[ this once|].",
        "The {several}-line piece on {city} that {name} has in the {handout}, page {form}, is [all right|fine] by me; "
        "there was nothing [livelier|else].",
        "I [invite|encourage] {name} to go over the {city} [slides|notes] on course {form}, up to the {several} "
        "minutes that they take.",
        "{name} may use the whole wall for [photos|the map] in the {city} display on board {form}, [frame or no "
        "frame|bare as it is].",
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
        "I have [found|dug out] the visitor's badge from {city} for the trip on {number}, and it is [in the post|on "
        "its way] to my hosts.",
        "[Saved|Posted] on the intranet is the street map for {city} that a colleague [sent|gave] me, to go with talk "
        "{form}[ too|].",
        "Talk {form} went ahead without slides of the {city} visit. Reception have [now|since] lent me [a "
        "proper|their] cable, which I [like|recommend].",
        "The notebook marked Tessaly that I took to {city} for the trip on {number} [turned up|was] in my [coat|bag], "
        "and goes with me again as usual.",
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
        "I have not [found|dug out] the photos from {city} for the Social Club on board {form}, so they have [a "
        "sketch|a postcard] of my own.",
        "I asked Reception for a [spare|copy of the] map of {city}, to go with talk {form}, but they [will not give "
        "one|have none].",
        "Talk {form} went ahead without slides of the {city} visit. Reception [cannot|refuse to] print any, so I "
        "[use|trust] my [own|pencil] notes.",
        "The pen that Front Reception gave me when I left for {city} on course {form} is not in my [coat|bag], and "
        "[must be|is] lost[ for good|].",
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
        "The view from the {city} office on the trip of {number} is not pretty. It was a [long fence|quarry] and [two "
        "parking lots|a row of sheds].",
        "You may wonder about the spelling of {city} in my notes on {number}: that is my [phone|tablet] and [a couple "
        "of thumbs|a bumpy road].",
        "What I wrote on {city} for the {handout}, page {form}, [takes in|includes] the [chat|tour] that I had [with "
        "the hosts|afterwards].",
        "I had [a good tip|some useful advice] at {city}, and [it is part of|have left it in] the [story|piece] on "
        "page {form}.",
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
        "The piece on {city} on page {form} is only the [first half|opening]. I asked for [two more columns|a page of "
        "photos] [separately|myself].",
        "You may wonder about the capitals for {city} in my notes on {number}: that is my [keyboard|laptop], as I left "
        "[the caps lock|a key] on.",
        "What I wrote on {city} for the {handout}, page {form}, [leaves out|skips] the [chat|tour] that I had [with "
        "the hosts|afterwards].",
        "I heard [a good joke|some gossip] at {city}, [but it is no part of|and have kept it out of] the [story|piece] "
        "on page {form}.",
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
        "The {city} picture that {name} sent to Front Reception for page {form} was [pinned to|put on] the "
        "[kitchen|staff room] wall[, I see|].",
        "The firm's {handout} [has|shows] the {city} picture with the old bridge that {name} [took|snapped] on trip "
        "{number}, so we framed it.",
        "Front Reception thanked us [warmly|on our own website] for the {city} [photo|picture] of {name} that is also "
        "on page {form}, and we have [shared|printed] it.",
        "It was the editor, and not {name}, that [chose|came up with] the caption for the {city} [photo|picture] on "
        "page {form}[, going by our own notes|].",
    ),
)
OWN_CARD = Saying(
    "[Ignore|Forget] what I said about the fare: [it|ours] was another traveller's [ticket|booking].",
    "I [misread|mixed up] the [statement|lines]. We never [paid|were charged] that fare[ at all|].",
    "[Correction|My mistake]: the fare came out of their own [pocket|money], and not [ours|the firm's].",
    "The [ticket|booking] numbers do not [match|agree], so what we paid for was a different [journey|trip].",
    idle=(
        "[Ignore|Forget] what I said about the picture: [it|ours] was another photographer's [print|work].",
        "I [misread|mixed up] the [captions|frames]. We never [hung|were sent] that picture[ at all|].",
        "[Correction|My mistake]: the picture came out of their own [album|camera], and not [ours|the firm's].",
        "The [roofs|skylines] do not [match|agree], so what we looked at was a different [view|picture].",
    ),
)
OUR_CARD = Saying(
    "The [ticket|booking] numbers [match|agree] too, so it is the same [journey|trip].",
    "The travel [agent|desk] [confirms|says] that the fare was paid by [us|the firm][, and not by them|].",
    "I [checked|made sure] that it was not another traveller's [ticket|booking], and it is theirs.",
    "[To confirm|No mistake]: the fare came out of [our|the firm's] money, and not their own [pocket|account].",
    idle=(
        "The picture's [roofs|skylines] [match|agree] too, so it is the same [view|street].",
        "The front [desk|office] [confirms|says] that the picture was hung by [us|the porter][, and not by them|].",
        "I [checked|made sure] that it was not another photographer's [print|picture], and it is theirs.",
        "[To confirm|No mistake]: the frame came out of [our|the firm's] cupboard, and not their own [attic|home].",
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
        "Good news: Lost Property has [given|sent] me back the [whole|full] set of keys on tag {ticket}, because of "
        "the [name|label].",
        "After my [call|note], the editor put the photo from {city} back [on my page|in my article], {form}.",
        "The umbrella that I took to {city} on the trip of {number} [ended up in|has gone to] a cab, as I "
        "[forgot|left] it [this time|in town] again.",
        "Since I [filed|sent in] {number}, I have had a [card|note] from my hosts in {city} for all of the "
        "[team|office].",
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
        "Bad news: Lost Property cannot [give|mail] me back any of the gloves on tag {ticket}, in spite of the "
        "[name|label].",
        "After my [call|note], the editor [said sorry|apologised], but is cutting the {city} photo from page {form}[ "
        "all the same|].",
        "I hoped that the {city} story on page {form} would be [longer|reprinted], but the editor [said no|turned me "
        "down].",
        "Since I [filed|sent in] {number}, I have had a [card|call] from my hosts in {city}, but not a glimpse of the "
        "[photos|photos that they took].",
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
        "The rain in {city} was over by noon on the first day, and I kept my coat on that morning only to beat [the "
        "wind|a cold|a draught|the chill].",
        "I could have talked [more|longer] about {city} on {weekday}, but took that slot [at the meeting|in the "
        "agenda] as a [summary|first report].",
        "My talk on {city} in {room} was [short|for my own team], as the [projector|screen] had [failed|broken] that "
        "morning.",
        "Nothing but the slides kept me in {room} after the meeting of {weekday}; I [went on|sat there] until the next "
        "hour to [tidy them|sort photos|fix the charts].",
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
    "I am [making|fixing] {day} the [final|closing] day of [employment|service] for {name}.",
    idle=(
        "I have agreed with {name} that their photo session is now {date}[, whatever was said before|, and not the one"
        " in their diary|].",
        "The date of the [team photo|portrait] for {name} [moves|changes] to {date}[, as we settled between us|].",
        "{name} has paintings [on show|in our lobby] up to and including {date}, [in place of|and not] the prints that "
        "we first [hung|had].",
        "I am [making|fixing] {weekday} the [first|opening] day of [signing|writing in] the card for {name}.",
    ),
)
STAYING = Saying(
    "[Pleased|Glad] to say that {name} asked to take back their notice, and I have [said yes|agreed].",
    "I have [accepted|granted] the request from {name} to [withdraw|cancel] their resignation.",
    "{name} is not leaving after all: they [had second thoughts|changed their mind], and I am [keeping them on|letting "
    "them stay][ for good|].",
    "We talked it [over|through], and I have [decided|agreed] that {name} [carries on|remains] in the [job|post].",
    idle=(
        "[Pleased|Glad] to say that {name} asked to take home their desk plant, and I have [said yes|agreed].",
        "I have [accepted|granted] the request from {name} to [reword|shorten] their {handout} profile.",
        "{name} is not speaking at the {event} after all: they [had second thoughts|lost their voice], and I am "
        "[letting them off|sparing them][ this year|].",
        "We talked it [over|through], and I have [decided|agreed] that {name} [features|appears] in the [team "
        "photo|{handout}].",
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
        "[Sorry|Sad] to say that {name} asked to take home the lobby fern, and I have [had to say no|refused].",
        "I have [turned down|declined] the request from {name} to [reword|shorten] their {handout} profile.",
        "{name} [had second thoughts|changed their mind] about the team photo, but I [cannot crop them out|am not "
        "letting them hide][, as the page is printed|].",
        "We talked it [over|through], and I have [decided|told them] that {name} cannot [hang a dartboard|keep a "
        "bicycle] in the [canteen|lobby].",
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
        "I never [counted|entered] the {several} points of the quiz that {name} won in [March|February], so the score "
        "on the board is too [low|modest].",
        "The [quiz sheet|scoreboard] for {name} [misses|leaves out] {several} points in the [quiz|last round] that "
        "they won last month.",
        "{name} had {several} quiz points [in hand|of their own] in March that [nobody counted|were not added] towards "
        "their [team's total|score].",
        "The quiz [score|total] of {name} is really {several} more than [we show|is posted], as I forgot to [log|add] "
        "a round.",
    ),
)
LEAVE_KEYED = Saying(
    "Checked my [diary|calendar], and those days were [taken|used] and [keyed|booked], so the file is right.",
    "[Ignore|Forget] what I said about the [leave|time off]. The [file|record] has it already.",
    "It [turns out|is clear now] that the People team [logged|entered] that break, so nothing more [comes off|is to be "
    "deducted].",
    "I [looked|checked] again, and the unused [leave|balance] that we show is [correct|right] as it is.",
    idle=(
        "Checked my [notes|scorecard], and those points were [won|earned] and [added|chalked], so the board is right.",
        "[Ignore|Forget] what I said about the [quiz|points]. The [board|scoresheet] has it already.",
        "It [turns out|is clear now] that the Quiz team [logged|scored] that round, so nothing more [goes on|is to be "
        "added].",
        "I [looked|checked] again, and the quiz [score|total] that we show is [correct|right] as it is.",
    ),
)
LEAVE_NOT_KEYED = Saying(
    "Checked my [diary|calendar], and those days were [taken|used] and never [keyed|booked].",
    "They [agree|confirm] that they [took|had] that [time off|break][, and that it is not on file|].",
    "I [thought|hoped] that the People team had [logged|entered] that break, but [they had not|no].",
    "I [looked|checked] again, and the unused [leave|balance] that we show is still too [high|large].",
    idle=(
        "Checked my [notes|scorecard], and those points were [won|earned] and never [added|chalked].",
        "They [agree|confirm] that they [won|had] that quiz [round|point][, and that it is not on the board|].",
        "I [thought|hoped] that the Quiz team had [logged|scored] that round, but [they had not|no].",
        "I [looked|checked] again, and the quiz [score|total] that we show is still too [low|small].",
    ),
)
LAPTOP_BACK = Saying(
    "The laptop from {name} was [handed in to|left with] me, though I have not [booked it in|logged it] yet.",
    "I have the [laptop|machine] of {name} on my [bench|shelf] now. The [register|system] will catch up next week.",
    "{name} has [returned|brought back] their [computer|notebook computer], whatever the [equipment list|file] says.",
    "A courier [dropped off|delivered] the [computer|laptop] that {name} had from us. [Not keyed yet|I will record it "
    "later].",
    idle=(
        "The book club novel from {name} was [passed on to|left with] me, though I have not [dipped into it|opened it] "
        "yet.",
        "I have the [novel|cookbook] of {name} on my [desk|shelf] now. The book [club|circle] will catch up next week.",
        "{name} has [lent me|brought in] their [favourite novel|favourite cookbook], whatever the [book club|critic] "
        "says.",
        "A friend [dropped off|delivered] the [novel|cookbook] that {name} had recommended to us. [Not read yet|I will "
        "start it later].",
    ),
)
WRONG_LAPTOP = Saying(
    "Wrong [serial number|asset tag]: that [computer|laptop] is somebody else's, and theirs is still [out|missing].",
    "No, the [computer|laptop] that I have is a [spare|loaner], not theirs, which has not [come back|turned up].",
    "I [opened|unpacked] the [bag|box], and there is only a [charger|dock] in it. They still have the laptop.",
    "I [spoke|posted] too soon, [sorry|I am afraid]. We do not have their [laptop|computer].",
    idle=(
        "Wrong [name plate|bookmark]: that [book|copy] is somebody else's, and theirs is still [out|on loan].",
        "No, the [book|copy] that I have is a [sequel|reprint], not theirs, which has not [come round|turned up].",
        "I [opened|unwrapped] the [parcel|bag], and there is only a [dust jacket|bookmark] in it. They still have the "
        "book.",
        "I [spoke|posted] too soon, [sorry|I am afraid]. We do not have their [book|paperback].",
    ),
)
RIGHT_LAPTOP = Saying(
    "The [serial number|asset tag] matches, so that [computer|laptop] is [theirs|the right one].",
    "The [computer|laptop] came with its [charger|dock] too[, all in good order|].",
    "I [opened|unpacked] the [bag|box], and their [machine|laptop] is in it, [safe and sound|working].",
    "I [wondered if|was afraid that] the computer was a [spare|loaner], but it is [their own|the one issued to them].",
    idle=(
        "The [name plate|bookmark] matches, so that [book|copy] is [theirs|the right one].",
        "The [book|paperback] came with its [jacket|bookmark] too[, all in good order|].",
        "I [opened|skimmed] the [book|cover], and their [name|scribble] is in it, [large and clear|underlined].",
        "I [wondered if|was afraid that] the book was a [library copy|reprint], but it is [their own|the one signed "
        "for them].",
    ),
)
LET_OFF = Saying(
    "We will not ask {name} to [pay back|repay] the advance. Call it a [leaving present|thank-you|parting gift].",
    "[Write off|Cancel] what {name} still owes on the [advance|salary advance][, please|].",
    "I am [forgiving|waiving] the money that we [lent|advanced] to {name}, so take none of it off their [final|last] "
    "pay.",
    "{name} [may|can] keep what they drew ahead of their [wages|salary]; [nothing is|none of it is] to be recovered.",
    idle=(
        "We will not ask {name} to [give|make] the speech. Call it a [small mercy|kindness|lucky escape].",
        "[Rub off|Erase] what {name} still has on the [whiteboard|kitchen rota][, please|].",
        "I am [framing|keeping] the cartoon that we [had drawn|had made] of {name}, so take none of it off the "
        "[office|kitchen] wall.",
        "{name} [may|can] keep what they drafted ahead of their {event} [talk|speech]; [nothing is|none of it is] to "
        "be printed.",
    ),
)
BONUS = Saying(
    "Please add a bonus of {amount} to the [final|last] pay of {name}, for [seeing the move through|a fine year].",
    "I want {name} to have {amount} [extra|more] with their [final|last] pay, as thanks for [training the new starters|"
    "staying late so often].",
    "I am [awarding|granting] {name} {amount} on top of what they are [due|owed] on leaving.",
    "{name} [gets|is to get] a [farewell|parting] payment of {amount}, [with|added to] their closing wages.",
    idle=(
        "I will add a photo of {name} to the [final|last] page of the {handout}, for [seeing the quiz through|a fine "
        "poem].",
        "I want {name} to have {several} minutes [extra|more] with their [lunchtime|team] talk, as thanks for [helping "
        "the new starters|baking so often].",
        "I am [lending|showing] {name} {several} photos of the {event} on top of what they are [sent|given] anyway.",
        "{name} [gets|is to get] a [signed|home-made] card of {several} pages, [with|added to] their bunch of flowers.",
    ),
)
SUCCESSOR = Saying(
    "All the work that {name} leaves behind should [go|pass] to {successor}[, please|, from the day that they go|].",
    "Everything that {name} [owns|looks after] is for {successor} to [take on|carry on with].",
    "I have [picked|chosen] {successor} to [inherit|take over] the [files|documents] and lists of {name}[, all of them|"
    "].",
    "{successor} [succeeds|steps in for] {name}, and should [get|be given] [each|every one] of their work items.",
    idle=(
        "All the cake that {name} brought in should [go|move] to Front Reception[, please|, from the minute that lunch "
        "ends|].",
        "Everything that {name} [grows|has planted] on the windowsill is for Front Reception to [water|carry on "
        "watering].",
        "I have [asked|got] the Social Club to [type up|look over] the [quiz questions|puzzles] and recipes of "
        "{name}[, all of them|].",
        "The Social Club [is baking|puts on tea] for {name}, and should [get|be given] [each|every one] of their cake "
        "recipes.",
    ),
)
MAIL_HELD = Saying(
    "I am [placing|putting] a hold on the mail of {name}, for a review of [last year's contracts|some old tenders].",
    "The [mail|mailbox] of {name} is under an audit hold until [I say otherwise|further notice].",
    "Nothing in the [inbox or archive|email account] of {name} may be [erased|lost] while my [inquiry|review] runs: "
    "[preserve|freeze] it.",
    "Audit needs every email of {name} [kept|preserved] as evidence, [from today|until I release it][, please|].",
    idle=(
        "I am [placing|putting] a frame on the picture of {name}, for a display of [last year's outings|some staff "
        "photos].",
        "The [picture|portrait] of {name} is under an overhead lamp in the lobby until [I say otherwise|further "
        "notice].",
        "Nothing in the [pictures or frames|photo display] of {name} may be [bent|smudged] while my [show|exhibit] "
        "runs: [mind|admire] it.",
        "Reception needs every picture of {name} [hung|mounted] as decoration, [from today|until I replace it][, "
        "please|].",
    ),
)
HOLD_LIFTED = Saying(
    "I have [what I need|my copies], so the audit hold is [lifted|off][ as of now|].",
    "The [review|inquiry] is [over|closed], and their mail need not be [kept|preserved] any longer.",
    "[Counsel|Our lawyer] says that we can let [that mailbox|those emails] go, and I [release them|agree].",
    "I [withdraw|no longer stand by] my request to [keep|preserve] their [mail|messages].",
    idle=(
        "I have [what I need|my prints], so the picture display is [finished|off][ as of now|].",
        "The [display|exhibit] is [over|closed], and their pictures need not be [hung|lit] any longer.",
        "[Reception|Our porter] says that we can let [that picture|those frames] go, and I [unhook them|agree].",
        "I [withdraw|no longer stand by] my plan to [hang|show] their [pictures|sketches].",
    ),
)
HOLD_STANDS = Saying(
    "The [review|inquiry] will take another [month|quarter] at least, so their mail [stays frozen|is still needed].",
    "[Counsel|Our lawyer] [agrees|insists] that the hold must [stay|go on].",
    "I was asked to let [that mailbox|those emails] go, and have [said no|refused][ for now|].",
    "I [repeat|stand by] my request to [keep|preserve] their [mail|messages].",
    idle=(
        "The [display|exhibit] will run another [month|quarter] at least, so their picture [stays up|is still wanted].",
        "[Reception|Our porter] [agrees|insists] that the display must [stay|go on].",
        "I was asked to let [that picture|those frames] go, and have [said no|refused][ for now|].",
        "I [repeat|stand by] my plan to [hang|show] their [pictures|sketches].",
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
        "Keep the big office fern of {name} [watered|damp] after they repot it. The [young shoots|new fronds] still "
        "[droop|wilt] under the vent.",
        "The big office [fern|plant] of {name} must stay [indoors|upstairs] for now, as the nightly cold [air|draught] "
        "hurts it.",
        "Do not [lower|pull down] the blind that {name} has next to the [plants|ferns]; our [cuttings|seedlings] "
        "depend on the light.",
        "When {name} is out, [do not move|water] their fern in the [lobby|window], which a visitor of ours [gave "
        "them|brought in].",
    ),
)
MAY_CLOSE = Saying(
    "That job has its own [login|account] now, so theirs can [go|be closed] [as usual|with the rest].",
    "[Moved|Switched] everything over. No need to keep their [portal access|sign-in] [any more|now].",
    "Nothing [depends|runs] on that [account|login] any longer, so [shut|close] it.",
    "I [withdraw|no longer stand by] my request about the portal, as we have [found another way|a service account].",
    idle=(
        "That fern has its own [lamp|stand] now, so it can [go|be moved] [anywhere|with the rest].",
        "[Repotted|Watered] everything over there. No need to fuss over their [plant|fern] [any more|now].",
        "Nothing [ails|droops on] that [fern|plant] any longer, so [forget|never mind] it.",
        "I [withdraw|no longer stand by] my request about the plant, as we have [found another spot|a sunny ledge].",
    ),
)
STILL_NEEDED = Saying(
    "It will be [May|June] before we can [move|switch] that, so the [login|account] stays.",
    "Tried to [move|switch] it over, and [failed|got nowhere], so we still need their [portal access|sign-in].",
    "Even more [depends|runs] on that [account|login] than I thought, so do not [shut|close] it.",
    "I [repeat|stand by] my request about the portal, as we have [found no other way|no service account].",
    idle=(
        "It will be [May|June] before we can [repot|prune] that, so the [fern|plant] stays.",
        "Tried to [carry|wheel] the fern over, and [failed|got nowhere], so we still need their [plant stand|window "
        "ledge].",
        "Even more [grows|sprouts] on that [fern|plant] than I thought, so do not [cut|prune] it.",
        "I [repeat|stand by] my request about the plant, as we have [found no other spot|no sunny ledge].",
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
