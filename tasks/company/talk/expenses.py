"""What is said about colleagues' trips and their expense claims."""

from worlds.company.wording import Saying
from worlds.company.writing import ANY, Letter, Remark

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
