"""What is said about vendors' invoices, in a payment run and in its audit."""

from worlds.company.wording import Saying

EXTENDED = Saying(
    "[As discussed with your buyer|As a gesture|Given the delay], you may take until {day} to [settle|pay] {number}.",
    "We have [moved|put back] the due date [on|of] {number} to {day}[, to make up for the late delivery|, at no cost].",
    "{number} now falls due on {day}[, whatever is printed on it| instead|, as our director has agreed].",
    "[There is no need to|You need not] send the money for {number} before {day}[, which is its new date|, as we are"
    " giving you longer].",
    idle=(
        "[With the new office hours|As a courtesy|As the phones are open later], you may ring until six to discuss "
        "{ref}.",
        "We have [moved|added] the scan of {ref} to the new portal[, to speed up the search for it|, next to the W-9].",
        "{ref} now shows on our portal[, whatever browser is used for it| too|, as our other invoices do].",
        "[There is no need to|You need not] log in before opening the portal page for {ref}[, which is new|, as we are"
        " making the site simpler].",
    ),
)
CREDITED = Saying(
    "We [overcharged|billed too much for] the freight on {number}, and have [issued|raised] credit memo {memo} for "
    "{amount} against it.",
    "[Please find|Here is] our credit [memo|note] {memo} for {amount}, which comes off {number}[ as agreed|].",
    "The carrier charged us less than we [billed|expected], so {amount} is [taken off|deducted from] {number} by our "
    "memo {memo}.",
    "[You owe us|Your account shows] {amount} less on {number} than it says: we have [issued|booked] {memo} in your "
    "favour[ for the haulage|].",
    idle=(
        "We [found|thought] the portal too slow when opening {ref}, and have [raised|logged] IT ticket {ticket} "
        "[against the site|for it].",
        "[Please note|For your files,] our W-9 is on the portal page for {ref}, which [prints off as a PDF|saves "
        "asking us].",
        "The phones keep us busier than we [hoped|expected], so questions on {ref} are [best sent|answered fastest] by"
        " email to our AR desk.",
        "[You get|Your team gets] the PDF of {ref} faster on the portal than before: we have [put in|brought in] "
        "better search[ for it|].",
    ),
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
    idle=(
        "I have emailed our contact list to {party}, as their call on {ref} went [all through the building|to the "
        "wrong desk]. [No reply here yet|They have not answered it yet].",
        "[Sent|I sent] {party} the contact list for questions on {ref}, and will [update|resend] it when the new "
        "phones are in.",
        "{party} [were ringing the wrong desk|would not have known whom to ask] about {ref}, so I sent them the "
        "contact list [myself|at lunchtime].",
        "The new contact list has gone to {party} by email, under the heading of {ref}. I [still have to|have yet to] "
        "[print|pin up] our own copy.",
    ),
)
WIRE_FAILED = Saying(
    "The bank [threw out|rejected] that [transfer|vendor payment], so [no money left after all|nothing went out].",
    "[Scratch that|Correction]: my [wire|payment of the invoice] timed out before it was released, and I have "
    "[deleted|removed] it.",
    "[It turns out that|I now see that] the [transfer|wire] never went. [They have had nothing|The invoice is unpaid].",
    "I [mistyped|got a digit wrong in] the vendor's account, and the whole sum [has come back|is back with us].",
    idle=(
        "Their mail server [threw out|blocked] that contact list, so [nothing reached them|I am retrying].",
        "[Scratch that|Correction]: my email with the contact list was still a draft, and I have [now|just] sent it.",
        "[It turns out that|I now see that] the contact list was never attached. [They have it now|I have resent it].",
        "I [mistyped|got a letter wrong in] the vendor's email address, and the contact list [has bounced|has not gone"
        " through yet].",
    ),
)
WIRE_ARRIVED = Saying(
    "[The bank has|Our branch has] confirmed that [transfer|payment to the vendor][, so it is done|].",
    "The vendor [rang|wrote] to say that our money [has arrived|is with them][, all of it|].",
    "[It turns out that|I now see that] the [transfer|wire] went [the same afternoon|straight through].",
    "I [was afraid|thought] that I had mistyped the vendor's account, but it all [reached them|got there][ safely|].",
    idle=(
        "[Their office|Their receptionist] has thanked me for that contact list[, so it got there|].",
        "The vendor [rang|wrote] to say that our contact list [has reached them|is a help to them][ already|].",
        "[It turns out that|I now see that] the contact list went [straight through|to their whole team].",
        "I [was afraid|thought] that I had sent them last year's contact list, but it was [this year's|not the old "
        "one][ after all|].",
    ),
)
STOPPED = Saying(
    "Please keep {number} from {party} out of the [payment runs|runs] until I say otherwise. There is a [question on "
    "the contract|doubt about their pricing].",
    "I do not want {number} [going out|paid] to {party} [for now|just yet]; we are still talking about [last quarter|"
    "their terms].",
    "[Nothing is to be paid|No money is to go] on {number} from {party} until [you hear from me|I give the word].",
    "Leave {number} from {party} unpaid [for the moment|until further notice][, please|].",
    "[Hold back|Stop|Sit on] the payment of {number} to {party} [while I look into it|until I tell you to send it].",
    idle=(
        "Please [excuse|forgive] the picture of {ref} from {party} on the training slides until I redo it. There is a "
        "[problem with the scanner|fault on the copier].",
        "I do not want to use [made-up examples|dummy data] on the training slides [just yet|this time]; we are still "
        "showing {ref} from {party}.",
        "[Nothing is|No handout is] to be printed from the training slide on {ref} until [you hear from me|I fix the "
        "typos].",
        "Leave {ref} from {party} on the training slides [for the moment|until the course is over][, please|].",
        "Feel free to [borrow|copy] the training slide of {ref} [while I write the rest|until I send you the full "
        "set].",
    ),
)
RELEASED = Saying(
    "[That is sorted out|We have cleared that up], so the invoice [goes by|is back under] the [normal|usual] rules.",
    "I [spoke to them|have been through the papers], and see no reason for this stop to [stay|go on][ now|].",
    "I have [my answer|what I needed], and [withdraw|lift] the stop on this [one|invoice].",
    "[The query is closed|No more doubts here], so [treat|handle] it like any other [invoice|bill].",
    idle=(
        "The training slides are [tidied up|finished now], so the deck is [back under|saved under] the [normal|usual] "
        "link.",
        "I [spoke to the trainer|have been through the course], and see no reason for the slides to [grow|change][ "
        "now|].",
        "I have [my examples|what I needed], and will [finish|show] the slides this [week|month].",
        "[The slides are finished|No more typos on the slides], so [share|use] the deck [freely|if you like it].",
    ),
)
UNUSABLE = Saying(
    "Opened the rest of {order} from {party}, invoice {number}: [about half|a third of it] is [corroded|cracked], and "
    "we cannot use it.",
    "The goods on {order} from {party}, invoice {number}, are failing inspection. [Wrong grade|Out of tolerance], [no "
    "good to us|so they are useless].",
    "[Much|A good part] of what {party} [sent|delivered] on {order} (their {number}) is [scrap|unfit to sell].",
    "We cannot [put out|sell] the lot that {party} billed on {number}, our {order}: it is [bent|rusted] [right through|"
    "in every box].",
    idle=(
        "Ran the office copy of {order} from {party}, invoice {number}, through the printer: [about half|a third] of "
        "the page is [faint|streaked], and we cannot read it.",
        "The printouts of {order} from {party}, invoice {number}, are coming out [gray|striped]. [Low toner|Old "
        "cartridge], [by the look of them|so this printer needs attention].",
        "[Much|A good part] of what the printer [turned|put] out on {order} from {party} (their {number}) is [too "
        "faint to read|smudged].",
        "We cannot print out the file copy of {number} from {party}, our {order}: it has [toner stripes|black lines] "
        "[right through it|on every page].",
    ),
)
USABLE = Saying(
    "[My mistake|Sorry], I was looking at another vendor's [pallet|boxes]. Theirs [is all fine|has nothing wrong].",
    "Checked [again|once more] with the right [spec sheet|gauge], and every unit [is good|passes].",
    "[False alarm|Good news]: [it was only the packaging|the marks wipe off], and we can [use|sell] the whole lot.",
    "I [take back|withdraw] what I said about those goods. They are all [sound|as ordered][ after all|].",
    idle=(
        "[My mistake|Sorry], I was printing [on draft mode|at the printer's lowest setting]. This copy [is all "
        "fine|has nothing missing].",
        "Printed [again|once more] with the new [cartridge|toner], and every page is [clear|readable].",
        "[False alarm|Good news]: the printer [only needed cleaning|was just low on toner], and we can read the whole "
        "page.",
        "I take back what I said about those printouts. They are all [readable|clear enough][ after all|].",
    ),
)
STILL_UNUSABLE = Saying(
    "Checked [a second pallet|more of the boxes], and [it is the same|they are just as bad][, I am afraid|].",
    "I have [moved|taken] the bad goods to the [quarantine cage|reject bay][, where they will stay|].",
    "[Tried again|Had another go] with the right [spec sheet|gauge], and the units [still fail|are no better].",
    "I hoped that [it was only the packaging|the marks would wipe off], but [no|sadly not]: we cannot [use|sell] them.",
    idle=(
        "Printed [a second copy|a test page], and [it is the same|the print is just as bad][, I am afraid|].",
        "I have [moved|taken] this print job to the [front office|machine upstairs][, where the toner is new|].",
        "[Tried again|Had another go] with the new [cartridge|toner], and the pages [are still faint|are no better].",
        "I hoped that [it was only the toner|restarting would cure it], but [no|sadly not]: this printer needs "
        "[servicing|replacing].",
    ),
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
    idle=(
        "{party} [have asked for|want] a slot at our next team meeting, as their new catalog is out. [That is fine by "
        "me|I have said yes].",
        "I [am expecting|have invited] the rep for {order} and {number}, so {party} can [meet the team|be shown "
        "through the warehouse].",
        "The [rep|account manager] for {number} from {party}, our {order}, now has my [direct line|cell number].",
        "[Let us|We will] [show|use] {order} and {number} as the examples on the buyers' course, instead of what the "
        "manual has.",
    ),
)
SIGNED_OFF = Saying(
    "I have [looked at|been through] {number} from {party}, and agree to its being paid [in the next run|this week].",
    "Yes to paying {number} from {party}, [large as it is|in spite of its size|big though it is].",
    "The money for {number} [may|can] go to {party}. [You have my sign-off|I approve the payment|Take this as my yes].",
    "I am [happy|content] for {party} to [get|be sent] what [we owe|is due] on {number}.",
    idle=(
        "I have [looked at|been through] the portal of {party}, and found {ref} easy to look up [on it|with its search"
        " box].",
        "Said yes to a catch-up call from {party}, [busy as this week is|early though it is|short as it is].",
        "The old catalogs from {party} [may|can] go in the recycling. [You have the new one online|I still have the "
        "latest|It is all on their website now].",
        "I am [happy|glad] for {party} to [see|hear] what we think of their portal.",
    ),
)
SENT_BACK = Saying(
    "Sent {units} units of {order} back to {party}, invoice {number}: [they had the wrong finish|they did not fit].",
    "The [driver|rep] from {party} has [taken away|collected] {units} [faulty|bad] units of {order}, invoice {number}.",
    "We [returned|shipped back] {units} of the pieces that {party} billed on {number}, our {order}, as they were "
    "[cracked|the wrong size].",
    "Of what came on {order} ({number}), {units} [failed our check|were rejects] and [have gone|went] back to {party}"
    "[ today|].",
    idle=(
        "Put the empty pallets of {order}, invoice {number}, out for the pallet company: [they were blocking a "
        "door|they did not fit indoors].",
        "The driver from {party} has [grumbled|asked] about the empty pallets of {order}, so I [called|booked] the "
        "pallet company.",
        "We [stacked|set out] {several} of the empty pallets for the pallet company, as they were [slowing|blocking] "
        "the truck from {party}.",
        "Of what is out by the gate, {several} empty pallets are [still usable|worth saving] and [are going|will go] "
        "to the pallet company[ today|].",
    ),
)
REPLACED = Saying(
    "[Good|New] ones came in their place [today|this morning][, all of them|, one for one].",
    "They have [swapped|exchanged] [the lot|every one], and these are [fine|right].",
    "The replacements are [here|on the shelf], so we have [the full quantity|all that we ordered][ again|].",
    "[Their truck|The carrier] [brought|dropped off] the same number of [sound|good] units.",
    idle=(
        "The pallet company came for the empties [today|this morning][, all of them|, on time].",
        "They have [collected|picked up] the empty pallets, and the yard is [clear|tidy].",
        "The empty pallets are [gone|on their truck], so we have [room to turn|all of that corner][ again| now].",
        "[Their truck|The pallet company] [took|picked up] the whole stack of empties[ today| just now].",
    ),
)
NOT_REPLACED = Saying(
    "They have [no more|run out], so [none|nothing] will come in [their place|exchange].",
    "We will [do|manage] without replacements[, as the line is discontinued|, as they cannot make any|].",
    "They [cannot|will not] [swap|exchange] those, so we stay that many [short|down].",
    "[Their truck|The carrier] [brought|had] no [sound|good] units for us, and none are coming.",
    idle=(
        "They have no [truck|driver] free, so [none of the empty pallets will|the empty pallets will not] go yet.",
        "We will [do|manage] without that yard space[, as the empties are still there|, as they cannot fetch the "
        "empties].",
        "They [cannot|will not] fetch those empties yet, so the stack stays.",
        "Their truck had no [room|space] for our empty pallets, and none have [gone|moved] yet.",
    ),
)
CONTRACT_PRICE = Saying("For orders placed on or after {day}, the price of {product} is {price} a unit.")

BEGUN = "I have started on today's run, and {number} from {party} has gone. I am not well, though, and am going home."
PART_PAID = (
    "I [slipped and sent|mistyped, and sent] only {amount} on {number} from {party}, in place of the whole. Whatever is"
    " still open on it [goes by the usual rules|is like any other balance]."
)
