"""What is said about vendors' invoices, in a payment run and in its audit."""

from worlds.company.wording import Saying

EXTENDED = Saying(
    "[As discussed with your buyer|As a gesture|Given the delay], you may take until {day} to [settle|pay] {number}.",
    "We have [moved|put back] the due date [on|of] {number} to {day}[, to make up for the late delivery|, at no cost].",
    "{number} now falls due on {day}[, whatever is printed on it| instead|, as our director has agreed].",
    "[There is no need to|You need not] send the money for {number} before {day}[, which is its new date|, as we are"
    " giving you longer].",
    idle=(
        "[As with all who buy from us|As a courtesy|Given the holidays], you may take until {date} to [answer|return] "
        "survey {form}.",
        "We have [moved|put back] the [scanning|archiving] of the file [on|for] {ref} to next month[, to make up a "
        "full box|, at no cost].",
        "{ref} now shows on the web portal[, whatever browser is used for it| as a scan|, as our auditor has asked].",
        "[There is no need to|You need not] sign in to the portal for a copy of {ref} before reading it[, which is its "
        "new way|, as we are giving you a link].",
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
        "We [had|kept getting] a streak on the {ref} file copy, and have [raised|logged] repair job {ticket} for the "
        "printer to guard against it.",
        "[Please note|Here is] our archive [code|mark] {box} for {ref}, which comes off the folder's label[ as "
        "printed|].",
        "The scanner gave us less trouble than we [feared|expected], so the {ref} folder is [taken off|gone from] the "
        "desk by our job {ticket}.",
        "[You will see|Your copy shows] a smaller logo on {ref} than it once had: we have [tried|used] template {form} "
        "in the office[ for the space|].",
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
        "I have put all of the waste paper by the {ref} file through the shredder, as the notes on {party} kept "
        "[piling up|growing]. [Not collected here yet|Our porter does not have it yet].",
        "[Bagged|I bagged] a heap of waste paper for the whole of the {ref} shelf, and will [label|carry] it when the "
        "porter is in.",
        "{party} [were sending weekly catalogs|would not stop the brochures], so I put the old ones in waste sack "
        "{form} [from my tray|at the door], outside the office.",
        "The waste paper of cabinet {form} has gone to Front Reception by [the early|the usual] trolley. I [still have "
        "to|have yet to] [tag|label] it.",
    ),
)
WIRE_FAILED = Saying(
    "The bank [threw out|rejected] that [transfer|vendor payment], so [no money left after all|nothing went out].",
    "[Scratch that|Correction]: my [wire|payment of the invoice] timed out before it was released, and I have "
    "[deleted|removed] it.",
    "[It turns out that|I now see that] the [transfer|wire] never went. [They have had nothing|The invoice is unpaid].",
    "I [mistyped|got a digit wrong in] the vendor's account, and the whole sum [has come back|is back with us].",
    idle=(
        "The porter [turned down|left] that [waste paper|waste sack], so [no shelf is clear after all|nothing went "
        "out].",
        "[Scratch that|Correction]: my [waste sack|bag of waste paper] split open before it was collected, and I have "
        "[repacked|taped] it.",
        "[It turns out that|I now see that] the [mail cart|porter] never came for my waste paper. [They have had "
        "nobody in|The post room is shut].",
        "I [smudged|got a letter wrong in] the porter's label, and the whole waste sack [has come back|is back with "
        "us].",
    ),
)
WIRE_ARRIVED = Saying(
    "[The bank has|Our branch has] confirmed that [transfer|payment to the vendor][, so it is done|].",
    "The vendor [rang|wrote] to say that our money [has arrived|is with them][, all of it|].",
    "[It turns out that|I now see that] the [transfer|wire] went [the same afternoon|straight through].",
    "I [was afraid|thought] that I had mistyped the vendor's account, but it all [reached them|got there][ safely|].",
    idle=(
        "[The porter has|Our post room has] collected that [waste paper|sack next to the door][, so it is clear|].",
        "The porter [rang|wrote] to say that our waste paper [has been collected|is with them][, all of it|].",
        "[It turns out that|I now see that] the waste paper went [the same afternoon|straight out].",
        "I [was afraid|thought] that I had torn the porter's waste sack, but it all [reached them|got downstairs][ "
        "safely|].",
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
        "Please keep logo {form} from {party} out of the [training slides|slides] until I say otherwise. There is a "
        "[question on the colours|doubt about their lettering].",
        "I do not want slide {form} [going out|shown] to the interns [for now|just yet]; we are still talking about "
        "[its layout|their course].",
        "[Nothing is to be drawn|No arrow is to go] on slide {form} from {party} until [you get a sketch from me|I "
        "pick the layout].",
        "Leave slide {form} from {party} uncropped [for the moment|until the rehearsal][, please|].",
        "[Shrink|Crop|Lighten] the picture of {party} to fit slide {form} [while I write the notes|before I ask you to "
        "print it].",
    ),
)
RELEASED = Saying(
    "[That is sorted out|We have cleared that up], so the invoice [goes by|is back under] the [normal|usual] rules.",
    "I [spoke to them|have been through the papers], and see no reason for this stop to [stay|go on][ now|].",
    "I have [my answer|what I needed], and [withdraw|lift] the stop on this [one|invoice].",
    "[The query is closed|No more doubts here], so [treat|handle] it like any other [invoice|bill].",
    idle=(
        "[That is sorted out|We have cleared that up], so the slide [goes by|is back under] the [normal|usual] house "
        "style.",
        "I [spoke to the designer|have been through the proofs], and see no reason for this slide to [be redrawn|be "
        "redone][ now|].",
        "I have [my proofs|the designer's answer], and [like|accept] the layout on this [slide|page of slides].",
        "[The artwork is finished|No more typos here], so [print|show] it like any other [slide|picture].",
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
        "Opened the yard pictures of the truck that brought {ref} from {party}, album {form}: [about half|a third of "
        "it] is [dark|blurred], and we cannot print it.",
        "The pictures of the truck on {order} from {party}, album {form}, are coming out badly. [Wrong light|Out of "
        "focus], [no good to the editor|so they are dull].",
        "[Much|A good part] of what {party} [sent|offered] on page {form} of the {handout} (their picture {ticket}) is "
        "[blurred|hard to make out].",
        "We cannot [put up|hang] the picture that {party} mailed on request {ticket}, our {form}: it is [faded|grainy] "
        "[right through|in every corner].",
    ),
)
USABLE = Saying(
    "[My mistake|Sorry], I was looking at another vendor's [pallet|boxes]. Theirs [is all fine|has nothing wrong].",
    "Checked [again|once more] with the right [spec sheet|gauge], and every unit [is good|passes].",
    "[False alarm|Good news]: [it was only the packaging|the marks wipe off], and we can [use|sell] the whole lot.",
    "I [take back|withdraw] what I said about those goods. They are all [sound|as ordered][ after all|].",
    idle=(
        "[My mistake|Sorry], I was looking at another firm's [pictures|leaflets]. Theirs [are all fine|have nothing "
        "wrong].",
        "Looked [again|once more] with the right [glasses|lamp], and every picture [is good|pleases].",
        "[False alarm|Good news]: [it was only the lighting|the colours print well], and we can [show|pin up] the "
        "whole set.",
        "I [take back|regret] what I said about those pictures. They are all [handsome|worth a frame][ after all|].",
    ),
)
STILL_UNUSABLE = Saying(
    "Checked [a second pallet|more of the boxes], and [it is the same|they are just as bad][, I am afraid|].",
    "I have [moved|taken] the bad goods to the [quarantine cage|reject bay][, where they will stay|].",
    "[Tried again|Had another go] with the right [spec sheet|gauge], and the units [still fail|are no better].",
    "I hoped that [it was only the packaging|the marks would wipe off], but [no|sadly not]: we cannot [use|sell] them.",
    idle=(
        "Looked at [a second picture|more of the pictures], and [it is the same|the print is just as poor][, I am "
        "afraid|].",
        "I have [moved|taken] the worst pictures to the [back office|stationery cupboard][, where they will stay|].",
        "[Looked again|Had another look] with the right [glasses|lamp], and the colours [still clash|are no better].",
        "I hoped that [it was only the lighting|the colours would grow on me], but [no|sadly not]: we cannot "
        "[frame|show] them.",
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
        "{party} [have asked for|want] {several} lines on page {form} of the {handout}, as their anniversary is coming "
        "up. [That is fine by me|I have said yes].",
        "I [agree to|like] {several} [slides|pages] on the works photos from {party}, so course {form} can stand [as "
        "drafted|as it is].",
        "The [shorter|new] slide of the letterhead on {ref} from {party}, our {form}, has my [notes|captions].",
        "[Let us|We will] [go with|use] the logo that {party} [print|have put] on {ref}, in place of what leaflet "
        "{form} shows.",
    ),
)
SIGNED_OFF = Saying(
    "I have [looked at|been through] {number} from {party}, and agree to its being paid [in the next run|this week].",
    "Yes to paying {number} from {party}, [large as it is|in spite of its size|big though it is].",
    "The money for {number} [may|can] go to {party}. [You have my sign-off|I approve the payment|Take this as my yes].",
    "I am [happy|content] for {party} to [get|be sent] what [we owe|is due] on {number}.",
    idle=(
        "I have [looked at|been through] the typeface on {ref} from {party}, and mean to copy its look [in the next "
        "{handout}|this week].",
        "Yes to copying the {ref} typeface from {party}, [plain as it is|in spite of its age|thin though it is].",
        "The spare covers for catalog {form} [may|can] go to {party}. [You have my envelopes|I need the space|Take "
        "this as my spring cleaning].",
        "I am [happy|content] for the interns to [study|be shown] what [layout is used|we print] on form {form}.",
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
        "Sent {several} empty binders of batch {form} back to Front Reception, slip {ticket}: [they had the wrong "
        "rings|they did not shut].",
        "The [driver|rep] from {party} has [borrowed|been given] {several} [spare|empty] binders of batch {form}, slip "
        "{ticket}.",
        "We [threw out|recycled] {several} of the old binders that Front Reception left on shelf {form}, our {box}, as "
        "they were [split|the wrong size].",
        "Of what stood on shelf {form} ({box}), {several} empty binders [had our old logo|were worn out] and [have "
        "gone|went] to Front Reception[ today|].",
    ),
)
REPLACED = Saying(
    "[Good|New] ones came in their place [today|this morning][, all of them|, one for one].",
    "They have [swapped|exchanged] [the lot|every one], and these are [fine|right].",
    "The replacements are [here|on the shelf], so we have [the full quantity|all that we ordered][ again|].",
    "[Their truck|The carrier] [brought|dropped off] the same number of [sound|good] units.",
    idle=(
        "[Fresh|New] binders came in the stationer's van [today|this morning][, all of them blue|, one for each desk].",
        "They have [found|sent up] [spare binders|a box of binders], and these are [fine|sturdy].",
        "The new folders are [here|on the shelf], so we have [the office stocked|all that we file in][ again|].",
        "[Our porter|The receptionist] [brought|dropped off] the usual box of [blue|green] binders.",
    ),
)
NOT_REPLACED = Saying(
    "They have [no more|run out], so [none|nothing] will come in [their place|exchange].",
    "We will [do|manage] without replacements[, as the line is discontinued|, as they cannot make any|].",
    "They [cannot|will not] [swap|exchange] those, so we stay that many [short|down].",
    "[Their truck|The carrier] [brought|had] no [sound|good] units for us, and none are coming.",
    idle=(
        "They have [no more|run out of] binders, so [none|nothing] will come in [their place|blue].",
        "We will [do|manage] without new folders[, as the cabinet is full|, as we cannot store any|].",
        "They [cannot|will not] [mend|relabel] those binders, so we leave that drawer [bare|empty].",
        "[Our porter|The receptionist] [brought|had] no [blue|green] folders for us, and none are needed.",
    ),
)
CONTRACT_PRICE = Saying("For orders placed on or after {day}, the price of {product} is {price} a unit.")

BEGUN = "I have started on today's run, and {number} from {party} has gone. I am not well, though, and am going home."
PART_PAID = (
    "I [slipped and sent|mistyped, and sent] only {amount} on {number} from {party}, in place of the whole. Whatever is"
    " still open on it [goes by the usual rules|is like any other balance]."
)
