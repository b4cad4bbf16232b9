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
        "Our [office|switchboard] has split its lines up, so our phone extension on {rfq} is now {several} [all "
        "day|each day]. The rest stands.",
        "There was [a slip|an error] in our [signature|mail footer] on {rfq}: the extension should [read|be] "
        "{several}.",
        "We have to [move|switch] our calls for {rfq} to extension {several} [today|this week][, I am afraid|].",
        "For calls on {rfq}, please [ask for|dial] extension {several} in place of what we first [gave|sent] you.",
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
        "Our [painter|builder] is busier than we thought, so the team on {rfq} is now a floor up from [our lobby|its "
        "usual room][, I am afraid|].",
        "Please [allow|reckon on] {several} seconds from dialling for calls on {rfq}, in place of what we [had|used to "
        "have].",
        "We can no longer answer calls on {rfq} as fast as we [did|hoped]. It is a {several}-second [wait|recording] "
        "from when you [dial|ring].",
        "An outside call on {rfq} would now [reach me|connect] a moment after you [place|dial] it[, not through "
        "reception|].",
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
        "We will [keep|leave] our customer survey {form} open until {date}[, on the same page|, unchanged].",
        "Since you have not yet [been to|seen] our showroom, invitation {form} now [stands|is good] up to {date} "
        "[inclusive|and on that day].",
        "The last day to [enter|sign up] for our {event}, flyer {form}, [is now|moves to] {date}.",
        "[You have|We can give you] [through|to the end of] {date} to [comment on|fill in] survey {form}, whatever "
        "date we printed.",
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
        "We have only {several} seats left for seminar {form}, [all told|in total], and no more are planned [this "
        "quarter|before summer].",
        "Another firm has [taken|booked] some of our hall: {several} [guests|visitors] in all is what we can "
        "[seat|host] on works tour {form}.",
        "Please expect no more than {several} questions [altogether|in total] against survey {form}, as that is all "
        "that we [ask|can fit].",
        "Our [mail server|inbox] can take {several} [megabytes|attachments] of {rfq} mail [at most|and not one more], "
        "counting every picture.",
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
        "If you bring {several} [people|guests] or more in one group on works tour {form}, we can lay on [a bus|a "
        "lunch].",
        "We would like to save [paper|postage], so on {rfq} the post is replaced by email for an initial trial of at "
        "least [a month|the spring].",
        "From {several} [megabytes|pictures] upwards in a single message, our mail for {rfq} [turns|changes] to a "
        "[link|download].",
        "On works tour {form} we can [offer|give you] a guide of your own [each time|for a day], provided that you "
        "bring no fewer than {several} [at once|in one go].",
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
        "No new jokes to {party} about football [for now|until I say], please. Their last [two games|matches] were "
        "[poor|a disgrace].",
        "I do not want us [quoting|copying] from the brochure of {party} until they have [answered our editor|sent a "
        "photo].",
        "[Leave|Count] {party} out of [every|any] staff raffle [from now on|for the time being], however keen they "
        "are.",
        "{party} are [off our list of quiz teams|down as a guest team for the quiz] [until further notice|while I look "
        "into the seating].",
    ),
)
NEEDED_SOONER = Saying(
    "The [job|work] behind {request} has [moved up|come forward], so the goods must be here by {day}[ at the latest|].",
    "Please have {request} [delivered|on site] by {day}, and not by the date that is [on it|in the system].",
    "The [deadline|date] for {request} is now {day}[, which is earlier than it says|, as we start sooner].",
    "Anything on {request} that [comes|arrives] after {day} is [too late|no use], now that the [schedule|plan] has "
    "changed.",
    idle=(
        "The [talk|class] behind course {form} has [moved up|come forward], so the slides must be here by {date}[ at "
        "the latest|].",
        "Please have feedback form {form} [filled in|on my desk] by {date}, and not by the date that is [on it|in the "
        "calendar].",
        "The [day|date] for course {form} is now {date}[, which is earlier than the flyer says|, as the trainer is "
        "free sooner].",
        "Anything on handout {form} that [comes|arrives] after {date} is [too late|no use], now that the "
        "[printer|editor] has changed.",
    ),
)
NEEDS_FEWER = Saying(
    "Some turned up [at the back of the racks|in the other store], so {request} should be for {units} [units|pieces] "
    "only.",
    "Please [make {request} just|cut {request} to] {units} [units|pieces]; the rest are not [wanted|needed].",
    "The [job|run] has shrunk, and {units} is [now|from today] the [quantity|number] to buy on {request}.",
    "[Buy|Get] {units} on {request}, [not|in place of] the [larger|higher] figure that is keyed.",
    idle=(
        "Some dropped out [at the end of the week|in the other team], so course {form} should be for {several} "
        "[people|trainees] only.",
        "Please [make talk {form} just|cut talk {form} to] {several} [slides|minutes]; the rest are not "
        "[wanted|needed].",
        "The [class|course] has shrunk, and {several} is [now|from today] the [total|number] to seat on booking "
        "{ticket}.",
        "[Show|Put] {request} on slide {several}, [not|in place of] the [older|made-up] example that is there.",
    ),
)
WITHDRAWN = Saying(
    "Please [drop|forget] {request}, as the [customer|site] has [called the job off|changed its plans].",
    "There is no [call|need] for {request} [any more|now][, so buy nothing on it|].",
    "I am [withdrawing|taking back] {request}[ altogether|, since we found enough in stock|].",
    "Do not [order|buy] anything [on|for] {request}; [that work|the project] is dead.",
    idle=(
        "Please [skip|forget] tour {form}, as the [school|college] has [called the visit off|changed its plans].",
        "There is no [call|need] for tour {form} [any more|now][, so print nothing on it|].",
        "I am [giving up|handing back] my seat on tour {form}[ altogether|, since we have enough going from the "
        "team|].",
        "Do not [plan|rearrange] anything [around|for] tour {form}; [that visit|the outing] is off.",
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
        "I have arranged all of tour {form} with {party} by phone, and will [post|share] it when their [map|timetable]"
        " comes.",
        "[Rang|Called] {party} and planned the whole of tour {form} with them. It is not [in the calendar|announced] "
        "yet.",
        "Tour {form} is [taken care of|arranged]: {party} offered me their guide for the full morning [at the trade "
        "show|in person], though nothing [shows here|is announced] yet.",
        "I [arranged|planned] everything on tour {form} through the [web page|front desk] of {party}, and [still "
        "have|have yet] to find our own bus.",
    ),
)
STILL_NEEDED = Saying(
    "[Things have changed|Another turn]: no order stands, so buy the requisition [as it is|in full] after all.",
    "[Forget|Scratch] what I said about the requisition. Nothing is on order, so [buy|get] it [in full|as keyed].",
    "I [spoke|wrote] too soon: we [do|still] need those goods, and [none are|nothing is] on order.",
    "That no longer [holds|applies]. No vendor is supplying [those goods|the requisition], so buy [the lot|it all].",
    idle=(
        "[Things have changed|Another turn]: no date is firm, so leave the tour [as a maybe|in pencil] after all.",
        "[Forget|Scratch] what I said about the tour. Nothing is settled, so [leave|keep] it [in pencil|as a maybe].",
        "I [spoke|wrote] too soon: we [do|still] need to talk over that tour, and [no dates are|nothing is] on paper.",
        "That no longer [holds|applies]. No one is sure about [those tour dates|the visit], so pencil [the day|it all] "
        "in.",
    ),
)
CONFIRMED = Saying(
    "That is now [definite|certain], so [leave|keep] the requisition out of [every run|the buying run].",
    "I have [checked again|made sure], and what I said about the requisition [stands|still holds].",
    "I [wondered|was asked] if I [spoke|wrote] too soon, but no: there is nothing left to [buy|order] on it.",
    "[To confirm|Just to be clear], nobody need [order|buy] those goods [now|in the run].",
    idle=(
        "That is now [definite|certain], so [leave|keep] the tour off [every agenda|the team meeting's agenda].",
        "I have [checked again|made sure], and what I said about the tour [stands|still holds].",
        "I [wondered|was asked] if I [spoke|wrote] too soon about the tour, but no: there is nothing left to [add|say]"
        " on it.",
        "[To confirm|Just to be clear], nobody need [chase|discuss] those tour plans [now|in the meeting].",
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
