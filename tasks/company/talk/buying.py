"""What vendors say about their quotations, and colleagues about their requisitions."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

REPRICED = Saying(
    "Our [mill|supplier] has put its prices up, so our quotation on {rfq} is now {price} [a unit|each]. The rest "
    "stands.",
    "There was [a slip|an error] in our [quotation|offer] on {rfq}: the unit price should [read|be] {price}.",
    "We have to [revise|raise] our figure for {rfq} to {price} [apiece|per piece][, I am afraid|].",
    "For {rfq}, please [work with|go by] {price} [each|a unit] in place of what we first [gave|sent] you.",
    idle=(
        "Our office has put in [new phones|a new switchboard], so our extension for calls on {rfq} is now {several}. "
        "The main number is the same.",
        "There was [a slip|an error] in our email signature on {rfq}: the job title should [read|be] sales engineer.",
        "We have to [take|answer] our calls for {rfq} from home [today|this week][, I am afraid|].",
        "For questions on what we sent you on {rfq}, please [ring|try] my desk in place of reception.",
    ),
)
DELAYED = Saying(
    "Our [line|plant] is busier than we thought, so the lead time on {rfq} is now {days} days from [your order|order]"
    "[, I am afraid|].",
    "Please [allow|reckon on] {days} days from order for {rfq}, in place of what we [quoted|said].",
    "We can no longer deliver {rfq} as fast as we [offered|hoped]. It is a {days}-day [wait|lead time] from when you "
    "[say yes|confirm].",
    "An order on {rfq} would now [reach you|arrive] {days} days after you [place|send] it[, not as quoted|].",
    idle=(
        "Our [switchboard|front desk] is busier than we thought, so email is now the [best|easiest] way of reaching me"
        " on {rfq}[, I am afraid|].",
        "Do [excuse|forgive] the layout of what we sent for {rfq}, which came from an old template.",
        "We can no longer take faxes on {rfq}, as we once did. It is email from now on, [in every department|in each "
        "office].",
        "An email on {rfq} would now reach [all of|everyone in] sales after you send it[, not just me|].",
    ),
)
EXTENDED = Saying(
    "We will [keep|hold] our quotation on {rfq} open until {day}[, on the same terms|, unchanged].",
    "Since you have not yet [decided|chosen] on {rfq}, our offer now [stands|is good] up to {day} [inclusive|and on "
    "that day].",
    "The last day to [accept|take up] our [bid|price] for {rfq} [is now|moves to] {day}.",
    "[You have|We can give you] [through|to the end of] {day} to [order on|say yes to] {rfq}, whatever date we "
    "printed.",
    idle=(
        "We will [keep|have] our phones open until six for calls on {rfq}[, on the same number|, every weekday].",
        "Since you have not yet [met|heard from] our new assistant, that is who picks up calls on {rfq} when we are "
        "[out|in meetings].",
        "The best time of day to [ring|reach] our desk for {rfq} is [before ten|after lunch].",
        "[You can|You can now] get through to [anyone|each person] in sales on {rfq}, whatever name we printed.",
    ),
)
LIMITED = Saying(
    "We have only {units} units left for {rfq}, [all told|in total], and no more are coming [this quarter|before "
    "summer].",
    "Another customer has [taken|bought] some of our stock: {units} [units|pieces] in all is what we can [do|supply] on"
    " {rfq}.",
    "Please order no more than {units} [altogether|in total] against {rfq}, as that is all that we [hold|can get].",
    "Our [shelves|stores] can cover {units} [pieces|units] of {rfq} [at most|and not one more], counting every order.",
    idle=(
        "We have only two people in the office for calls on {rfq}, and no more staff are in [today|until after lunch].",
        "Another colleague has [taken on|picked up] some of our phone work: [anyone|each person] in sales can explain "
        "what we sent on {rfq}.",
        "Please attach no more than {several} megabytes in total to mail on {rfq}, as that is all that we can "
        "[receive|open].",
        "Our [website|portal] can show [drawings|photos] of every item in {rfq}, and [many|plenty] more, [each as a "
        "PDF|not just the best sellers].",
    ),
)
BULK = Saying(
    "If you take {units} [units|pieces] or more in one order on {rfq}, we can do {price} [a unit|each].",
    "We would like this [business|work], so on {rfq} the price is {price} [each|apiece] for an order of at least "
    "{units}.",
    "From {units} [units|pieces] upwards in a single order, our figure for {rfq} [drops|comes down] to {price} [each|"
    "per piece].",
    "On {rfq} we can [offer|give you] a volume rate of {price} [each|a unit], provided that you take no fewer than "
    "{units} [at once|in one go].",
    idle=(
        "If you want [drawings|photos] or more detail of what is in {rfq}, we can send [some|a link].",
        "We would like to know what you think of our service, so each quotation, {rfq} included, is followed by a "
        "[short|two-minute] survey.",
        "From [this week|now] on, every one of our emails on {rfq} [carries|comes with] a link to our PDF catalog in "
        "[its footer|small print].",
        "On {rfq} we can [offer|give] you a video call with one of our engineers, provided that you can do [an early "
        "start|a morning slot].",
    ),
)
MINIMUM = Saying("We take no order below {units} units.", "The smallest order that we accept is {units} units.")
RULED_OUT = Saying(
    "No new orders to {party} [for now|until I say], please. Their last [two lots|deliveries] were [poor|a disgrace].",
    "I do not want us [buying|ordering] from {party} until they have [answered our complaint|passed an audit].",
    "[Leave|Count] {party} out of [every|any] purchase [from now on|for the time being], however cheap they are.",
    "{party} are [off our list of suppliers|barred as a vendor] [until further notice|while I look into their "
    "quality].",
    idle=(
        "No more catalogs from {party} on the front desk[ for now|], please. Their last [two|few] were [never "
        "opened|just thrown out].",
        "I do not want visitors from {party} [waiting|standing] out by the gate until they have [been signed in|got "
        "badges].",
        "[Leave|Put] [every|any] brochure of {party} out on the lobby table [from now on|for the time being], however "
        "old it is.",
        "{party} are on our list of guests for the [open day|warehouse tour] on {date}[, until noon| too].",
    ),
)
NEEDED_SOONER = Saying(
    "The [job|work] behind {request} has [moved up|come forward], so the goods must be here by {day}[ at the latest|].",
    "Please have {request} [delivered|on site] by {day}, and not by the date that is [on it|in the system].",
    "The [deadline|date] for {request} is now {day}[, which is earlier than it says|, as we start sooner].",
    "Anything on {request} that [comes|arrives] after {day} is [too late|no use], now that the [schedule|plan] has "
    "changed.",
    idle=(
        "The team is [off site|out at a course] until [noon|three], so questions on {request} must come by "
        "[chat|email][ for now|].",
        "Please use [chat|email] for questions on {request}, and not the desk phone here, which is [crackling|out of "
        "order].",
        "The [printout|paper copy] of {request} left on the copier is mine[, and I have now fetched it|, as it turns "
        "out].",
        "Any call on {request} that [comes|goes] to the old extension is [put through|forwarded], now that the "
        "[desks|phones] have moved.",
    ),
)
NEEDS_FEWER = Saying(
    "Some turned up [at the back of the racks|in the other store], so {request} should be for {units} [units|pieces] "
    "only.",
    "Please [make {request} just|cut {request} to] {units} [units|pieces]; the rest are not [wanted|needed].",
    "The [job|run] has shrunk, and {units} is [now|from today] the [quantity|number] to buy on {request}.",
    "[Buy|Get] {units} on {request}, [not|in place of] the [larger|higher] figure that is keyed.",
    idle=(
        "Some of the system's emails [were going to|ended up in] the other inbox, so I should have seen the one on "
        "{request} sooner.",
        "Please [ignore|excuse] the out-of-office on mail for {request}; it was for one day only.",
        "The [search|system] has sped up, and {request} now opens in [only|just] two seconds.",
        "[Opened|Looked up] {request} on the phone, not the laptop, and it [reads well|was easy to read].",
    ),
)
WITHDRAWN = Saying(
    "Please [drop|forget] {request}, as the [customer|site] has [called the job off|changed its plans].",
    "There is no [call|need] for {request} [any more|now][, so buy nothing on it|].",
    "I am [withdrawing|taking back] {request}[ altogether|, since we found enough in stock|].",
    "Do not [order|buy] anything [on|for] {request}; [that work|the project] is dead.",
    idle=(
        "Please expect to see {request} at the demo for new starters, as [an example|a sample] only.",
        "There is [nothing|no need] to prepare for the demo, which shows {request}.",
        "I am [showing|using] {request} at the demo for new starters[ soon|].",
        "Do not bring [anything|laptops] to the system demo; {request} will be on screen.",
    ),
)
PHONED = Saying(
    "I have ordered all of {request} from {party} by phone, and will [key|enter] it when their [confirmation|paperwork]"
    " comes.",
    "[Rang|Called] {party} and placed the whole of {request} with them. It is not [in the system|keyed] yet.",
    "{request} is [taken care of|covered]: {party} took my order for the full quantity [at the trade show|in person], "
    "though nothing [shows here|is keyed] yet.",
    "I [bought|booked] everything on {request} through the [web shop|portal] of {party}, and [still have|have yet] to "
    "raise our own paper.",
    idle=(
        "I have arranged a demo of the web shop with {party} by phone, and will [post|share] the link when their "
        "[invitation|email] comes.",
        "[Rang|Called] {party} and set up the demo of their new portal with them. It is not [in the "
        "calendar|announced] yet.",
        "The portal demo is [taken care of|arranged]: {party} will take us through it for an hour [one morning|one "
        "afternoon], but nothing [shows on the calendar|is announced] yet.",
        "I [booked|requested] an online catalog demo through the [website|rep] of {party}, and [still have|have yet] "
        "to find a room for it.",
    ),
)
STILL_NEEDED = Saying(
    "[Things have changed|Another turn]: no order stands, so buy the requisition [as it is|in full] after all.",
    "[Forget|Scratch] what I said about the requisition. Nothing is on order, so [buy|get] it [in full|as keyed].",
    "I [spoke|wrote] too soon: we [do|still] need those goods, and [none are|nothing is] on order.",
    "That no longer [holds|applies]. No vendor is supplying [those goods|the requisition], so buy [the lot|it all].",
    idle=(
        "[Things have changed|Change of plan]: no room is free, so the demo will be [online|by video] instead.",
        "[Forget|Scratch] what I said on the demo. Nothing suits everybody, so it [is off|must wait] until next month.",
        "I [spoke|wrote] too soon: we [do|still] need a room for the demo, and those upstairs are [taken|booked].",
        "That demo has to [move|wait]. No one is free until [next week|next month], so I will [find|pick] another day.",
    ),
)
CONFIRMED = Saying(
    "That is now [definite|certain], so [leave|keep] the requisition out of [every run|the buying run].",
    "I have [checked again|made sure], and what I said about the requisition [stands|still holds].",
    "I [wondered|was asked] if I [spoke|wrote] too soon, but no: there is nothing left to [buy|order] on it.",
    "[To confirm|Just to be clear], nobody need [order|buy] those goods [now|in the run].",
    idle=(
        "That demo is now [definite|certain], so [come along|look out for the invitation].",
        "I have [checked again|made sure], and the room for the demo [is free|is still free].",
        "I [wondered|was asked] if the demo could be recorded, but no: there is nothing to [record|film] it with.",
        "[To confirm|Just to be clear], nobody need [take notes at|bring notes to] the demo.",
    ),
)

QUOTING: Topics = (
    Letter(
        "purchasing",
        "Buyer",
        "About {rfq}",
        "Have you had time to look at what we sent on {rfq}? I ask only because my manager wants a list of our bids.",
    ),
    Letter(
        "purchasing",
        "Buyer",
        "About {rfq}",
        "The goods on {rfq} would come [with test certificates|on pallets], as ours always do. That is in the price.",
    ),
    Letter(
        "purchasing",
        "Buyer",
        "About {rfq}",
        "You asked for {wanted} units on {rfq}. Is there a dock at that site, or would a truck need a lift?",
        "Both of our sites have docks. We have not yet decided on {rfq}.",
    ),
    Remark("purchasing", "Receiving Clerk", "Goods like those on {request} go in bay {several} from now on."),
    Remark(
        "purchasing",
        "Purchasing Manager",
        "Did {party} answer on {request}?",
        "Buyer",
        "Yes, their quotation is on {rfq}.",
    ),
)
