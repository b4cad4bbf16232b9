"""What is said about deliveries, and about the stock that came of them."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

ADVICE = Saying(
    "Our delivery note {note} [covers|is for] your order {order}, and leaves us [today|tonight] with {goods} on it.",
    "On its way to you against {order}, under [delivery note|docket] {note}: {goods}, by [our usual carrier|road].",
    "We have [dispatched|shipped] {goods} for your {order}. The [driver|paperwork] will [quote|show] {note}.",
    "[Expect|Look out for] {goods} in [a couple of days|two days or so]. That is {note}, which [fills|goes against] "
    "{order}.",
)
TALLY = Saying(
    "[Dock tally|My count] for {note} from {party}: {units} [units|pieces] of {sku} came off the [truck|trailer].",
    "[Unloaded|Took in] {note} from {party}, and counted {units} [units|pieces] of {sku}[ in all|].",
    "{party} [delivered|brought] {units} of {sku} [today|just now], by my count, under {note}.",
    "{note} is in from {party}. I [make it|get] {units} of {sku}[, counted singly| on the floor|].",
)
CARTONS = Saying(
    "[Dock tally|My count] for {note} from {party}: {cartons} [cartons|boxes] of {sku}, {each} in [each|every one].",
    "[Unloaded|Took in] {note} from {party}. It is {cartons} [cartons|cases] of {sku}, each [holding|with] {each} "
    "pieces.",
    "{party} [delivered|brought] {cartons} [packs|boxes] of {each} of {sku} [today|just now], under {note}.",
    "{note} is in from {party}. The {sku} comes {each} to a [case|pack], and I [make it|get] {cartons} of those.",
)
RECOUNTED = Saying(
    "Went over that [delivery|load] again before [putting it away|shelving it], and make it {units} [units|pieces] in "
    "all.",
    "Counted the [delivery|pallet] a second time with the wrap off: {units} [units|pieces] is the [figure|total].",
    "[On a recount|After a proper check], what came is {units} units [altogether|in total].",
    "My [last|final] word on that [load|drop] is {units} pieces, now that [every box is open|I have had help].",
)
CRUSHED = Saying(
    "A corner of the [pallet|load] was crushed, and {units} of the units are [broken|cracked] and [no use|unfit to "
    "sell].",
    "Water got into the bottom [layer|boxes] on the way, and {units} of those pieces are [ruined|rusted solid].",
    "Of what I counted, {units} [arrived|came] [smashed|bent], so they [cannot go into stock|are scrap].",
    "The load had [shifted|tipped] in the truck. I have [put|set] {units} aside as damaged [beyond use|for good].",
)
SCUFFED = Saying(
    "A corner of the [pallet|load] was crushed, but the {units} units there are [as good as new|perfectly sound].",
    "Water got into the bottom [layer|boxes] on the way, but the {units} down there were [sealed|bagged] and are "
    "[fine|dry].",
    "Of what I counted, {units} [arrived|came] in [smashed|torn] wrapping, with [no harm to|not a mark on] the goods.",
    "The load had [shifted|tipped] in the truck. I [checked|tested] the {units} that fell, and none is [damaged|hurt].",
)
NOT_FOUND = Saying(
    "The [system|book] had {units} more of {sku} than I could find [anywhere|on any shelf], so I [wrote them off|took "
    "them out].",
    "Wrote off {units} of {sku}: they [are on the books|show in stock], but nobody has ever [seen|handled] them.",
    "I have [adjusted|brought] {sku} down by {units} to match the [shelf|bin], as those units [are not there|do not "
    "exist].",
    "{sku} was {units} [short of|under] the [record|screen] with nothing to explain it, and I have [removed|deducted] "
    "the difference.",
)
DROPPED = Saying(
    "A [forklift|pallet truck] went over {units} of {sku} in the [aisle|yard], so I [wrote them off|took them out].",
    "Wrote off {units} of {sku}: they fell from the [top rack|mezzanine] [this morning|and smashed].",
    "I have [adjusted|brought] {sku} down by {units}, which [a roof leak|an oil spill] [ruined|spoilt] on our shelf.",
    "We [broke|wrecked] {units} of {sku} while moving the [racks|bins], and I have [removed|deducted] them from stock.",
)
REORDERED = Saying(
    "The system shows {order} from {party} as {units} short, so I have [placed|raised] {second} to [cover|make up] "
    "[just|only] that.",
    "[Raised|Placed] {second} with {party} for the {units} that are shown as [missing|outstanding] on {order}, and for "
    "no other reason.",
    "{second} to {party} is [purely|only] a top-up: going by the receipt, {order} [lacks|is missing] {units} [units|"
    "pieces].",
    "As {order} is booked {units} [under|below] what we asked for, I have bought that many again from {party} on "
    "{second}. We [need|want] them for nothing else.",
)

CLERK = "Receiving Clerk"
PUT_AWAY: Topics = (
    Remark("warehouse", "Inventory Clerk", "The {sku} [lives|is kept] in bay {several} [now|from now on]."),
    Remark("warehouse", CLERK, "The driver from {party} waited {several} minutes for a door with the {sku}."),
    Remark("purchasing", "Buyer", "How was the packing on {order} from {party}?", CLERK, "Same as ever."),
    Letter("warehouse", CLERK, "Your order {order}", "Our carrier has door {several} down as the one for {order}."),
)
