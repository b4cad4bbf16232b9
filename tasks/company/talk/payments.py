"""What is said about vendors' invoices, in a payment run and in its audit."""

from worlds.company.wording import Saying

EXTENDED = Saying(
    "[As discussed with your buyer|As a gesture|Given the delay], you may take until {day} to [settle|pay] {number}.",
    "We have [moved|put back] the due date [on|of] {number} to {day}[, to make up for the late delivery|, at no cost].",
    "{number} now falls due on {day}[, whatever is printed on it| instead|, as our director has agreed].",
    "[There is no need to|You need not] send the money for {number} before {day}[, which is its new date|, as we are"
    " giving you longer].",
)
CREDITED = Saying(
    "We [overcharged|billed too much for] the freight on {number}, and have [issued|raised] credit memo {memo} for "
    "{amount} against it.",
    "[Please find|Here is] our credit [memo|note] {memo} for {amount}, which comes off {number}[ as agreed|].",
    "The carrier charged us less than we [billed|expected], so {amount} is [taken off|deducted from] {number} by our "
    "memo {memo}.",
    "[You owe us|Your account shows] {amount} less on {number} than it says: we have [issued|booked] {memo} in your "
    "favour[ for the haulage|].",
)
WIRED = Saying(
    "I have put all of {number} through the bank's portal by hand, as {party} kept [calling|chasing]. [Not keyed here "
    "yet|Our ledger does not show it yet].",
    "[Sent|I sent] {party} a manual [wire|transfer] for the whole of {number}, and will [book|key] it when the "
    "statement is in.",
    "{party} [were threatening to stop deliveries|would not wait], so I paid {number} in full [from online banking|at "
    "the branch], outside the system.",
    "The full amount of {number} has gone to {party} by [same-day|urgent] transfer. I [still have to|have yet to] "
    "[enter|record] it.",
)
WIRE_FAILED = Saying(
    "The bank [threw out|rejected] that [transfer|vendor payment], so [no money left after all|nothing went out].",
    "[Scratch that|Correction]: my [wire|payment of the invoice] timed out before it was released, and I have "
    "[deleted|removed] it.",
    "[It turns out that|I now see that] the [transfer|wire] never went. [They have had nothing|The invoice is unpaid].",
    "I [mistyped|got a digit wrong in] the vendor's account, and the whole sum [has come back|is back with us].",
)
WIRE_ARRIVED = Saying(
    "[The bank has|Our branch has] confirmed that [transfer|payment to the vendor][, so it is done|].",
    "The vendor [rang|wrote] to say that our money [has arrived|is with them][, all of it|].",
    "[It turns out that|I now see that] the [transfer|wire] went [the same afternoon|straight through].",
    "I [was afraid|thought] that I had mistyped the vendor's account, but it all [reached them|got there][ safely|].",
)
STOPPED = Saying(
    "Please keep {number} from {party} out of the [payment runs|runs] until I say otherwise. There is a [question on "
    "the contract|doubt about their pricing].",
    "I do not want {number} [going out|paid] to {party} [for now|just yet]; we are still talking about [last quarter|"
    "their terms].",
    "[Nothing is to be paid|No money is to go] on {number} from {party} until [you hear from me|I give the word].",
    "Leave {number} from {party} unpaid [for the moment|until further notice][, please|].",
    "[Hold back|Stop|Sit on] the payment of {number} to {party} [while I look into it|until I tell you to send it].",
)
RELEASED = Saying(
    "[That is sorted out|We have cleared that up], so the invoice [goes by|is back under] the [normal|usual] rules.",
    "I [spoke to them|have been through the papers], and see no reason for this stop to [stay|go on][ now|].",
    "I have [my answer|what I needed], and [withdraw|lift] the stop on this [one|invoice].",
    "[The query is closed|No more doubts here], so [treat|handle] it like any other [invoice|bill].",
)
UNUSABLE = Saying(
    "Opened the rest of {order} from {party}, invoice {number}: [about half|a third of it] is [corroded|cracked], and "
    "we cannot use it.",
    "The goods on {order} from {party}, invoice {number}, are failing inspection. [Wrong grade|Out of tolerance], [no "
    "good to us|so they are useless].",
    "[Much|A good part] of what {party} [sent|delivered] on {order} (their {number}) is [scrap|unfit to sell].",
    "We cannot [put out|sell] the lot that {party} billed on {number}, our {order}: it is [bent|rusted] [right through|"
    "in every box].",
)
USABLE = Saying(
    "[My mistake|Sorry], I was looking at another vendor's [pallet|boxes]. Theirs [is all fine|has nothing wrong].",
    "Checked [again|once more] with the right [spec sheet|gauge], and every unit [is good|passes].",
    "[False alarm|Good news]: [it was only the packaging|the marks wipe off], and we can [use|sell] the whole lot.",
    "I [take back|withdraw] what I said about those goods. They are all [sound|as ordered][ after all|].",
)
STILL_UNUSABLE = Saying(
    "Checked [a second pallet|more of the boxes], and [it is the same|they are just as bad][, I am afraid|].",
    "I have [moved|taken] the bad goods to the [quarantine cage|reject bay][, where they will stay|].",
    "[Tried again|Had another go] with the right [spec sheet|gauge], and the units [still fail|are no better].",
    "I hoped that [it was only the packaging|the marks would wipe off], but [no|sadly not]: we cannot [use|sell] them.",
)
AGREED = Saying(
    "The size of {number} is fine by me. The usual checks and timing still apply.",
    "I agree to the amount of {number}, provided that it is otherwise due and in order.",
)
REFUSED = Saying("Not {number}, please. It has to wait for next week's cash.", "No, leave {number} for now.")

RISE_AGREED = Saying(
    "{party} [have asked for|want] {price} a unit on {order}, invoice {number}, as their costs are up. [That is fine by"
    " me|I have said yes].",
    "I [agree to|accept] {price} [a unit|each] on {order} from {party}, so {number} can stand [as billed|as it is].",
    "The [higher|new] price of {price} on {number} from {party}, our {order}, has my [approval|blessing].",
    "[Let us|We will] [go with|allow] the {price} that {party} [charge|have put] on {number}, in place of what {order} "
    "says.",
)
SIGNED_OFF = Saying(
    "I have [looked at|been through] {number} from {party}, and agree to its being paid [in the next run|this week].",
    "Yes to paying {number} from {party}, [large as it is|in spite of its size|big though it is].",
    "The money for {number} [may|can] go to {party}. [You have my sign-off|I approve the payment|Take this as my yes].",
    "I am [happy|content] for {party} to [get|be sent] what [we owe|is due] on {number}.",
)
SENT_BACK = Saying(
    "Sent {units} units of {order} back to {party}, invoice {number}: [they had the wrong finish|they did not fit].",
    "The [driver|rep] from {party} has [taken away|collected] {units} [faulty|bad] units of {order}, invoice {number}.",
    "We [returned|shipped back] {units} of the pieces that {party} billed on {number}, our {order}, as they were "
    "[cracked|the wrong size].",
    "Of what came on {order} ({number}), {units} [failed our check|were rejects] and [have gone|went] back to {party}"
    "[ today|].",
)
REPLACED = Saying(
    "[Good|New] ones came in their place [today|this morning][, all of them|, one for one].",
    "They have [swapped|exchanged] [the lot|every one], and these are [fine|right].",
    "The replacements are [here|on the shelf], so we have [the full quantity|all that we ordered][ again|].",
    "[Their truck|The carrier] [brought|dropped off] the same number of [sound|good] units.",
)
NOT_REPLACED = Saying(
    "They have [no more|run out], so [none|nothing] will come in [their place|exchange].",
    "We will [do|manage] without replacements[, as the line is discontinued|, as they cannot make any|].",
    "They [cannot|will not] [swap|exchange] those, so we stay that many [short|down].",
    "[Their truck|The carrier] [brought|had] no [sound|good] units for us, and none are coming.",
)
CONTRACT_PRICE = Saying("For orders placed on or after {day}, the price of {product} is {price} a unit.")

BEGUN = "I have started on today's run, and {number} from {party} has gone. I am not well, though, and am going home."
PART_PAID = (
    "I [slipped and sent|mistyped, and sent] only {amount} on {number} from {party}, in place of the whole. Whatever is"
    " still open on it [goes by the usual rules|is like any other balance]."
)
