"""What is said about deliveries, and about the stock that came of them."""

from worlds.company.wording import Saying
from worlds.company.writing import Letter, Remark, Topics

ADVICE = Saying(
    "Our delivery note {note} [covers|is for] your order {order}, and leaves us [today|tonight] with {goods} on it.",
    "On its way to you against {order}, under [delivery note|docket] {note}: {goods}, by [our usual carrier|road].",
    "We have [dispatched|shipped] {goods} for your {order}. The [driver|paperwork] will [quote|show] {note}.",
    "[Expect|Look out for] {goods} in [a couple of days|two days or so]. That is {note}, which [fills|goes against] "
    "{order}.",
    idle=(
        "Our gate pass {ticket} [covers|is for] your yard and our {order} run, and leaves us [today|tonight] with part "
        "of map {form} on it.",
        "On its way to you against request {ticket}, under [cover note|reference] {box}: volume two of catalog {form}, "
        "by [our usual mail|post].",
        "We have [filed|printed] map {form} of Dayton for your {order}. The [driver|cab] will [carry|show] pass "
        "{ticket}.",
        "[Expect|Look out for] part two of survey {form} in [a couple of days|two days or so]. That is {ticket}, which "
        "[rates|scores] our {order} calls.",
    ),
)
TALLY = Saying(
    "[Dock tally|My count] for {note} from {party}: {units} [units|pieces] of {sku} came off the [truck|trailer].",
    "[Unloaded|Took in] {note} from {party}, and counted {units} [units|pieces] of {sku}[ in all|].",
    "{party} [delivered|brought] {units} of {sku} [today|just now], by my count, under {note}.",
    "{note} is in from {party}. I [make it|get] {units} of {sku}[, counted singly| on the floor|].",
    idle=(
        "[Gate log|My gate log] for {ref} from {party}: a copy of pass {ticket} came off the [printer|copier].",
        "[Logged|Wrote in] gate pass {ticket} from {party}, and filled two lines of log {form}[ in all|].",
        "{party} [signed|initialled] page {several} of gate log {form} [today|just now], by the door, under {ticket}.",
        "Gate pass {ticket} is in from {party}. I [make it|get] entry {several} of log {form}[, signed twice| on the "
        "clipboard|].",
    ),
)
CARTONS = Saying(
    "[Dock tally|My count] for {note} from {party}: {cartons} [cartons|boxes] of {sku}, {each} in [each|every one].",
    "[Unloaded|Took in] {note} from {party}. It is {cartons} [cartons|cases] of {sku}, each [holding|with] {each} "
    "pieces.",
    "{party} [delivered|brought] {cartons} [packs|boxes] of {each} of {sku} [today|just now], under {note}.",
    "{note} is in from {party}. The {sku} comes {each} to a [case|pack], and I [make it|get] {cartons} of those.",
    idle=(
        "[Gate log|My gate log] for {ref} from {party}: two lines of sheet {form}, pass {ticket} in [each|every one].",
        "[Logged|Wrote in] gate pass {ticket} from {party}. It is two lines of log {form}, each [needing|with] "
        "initials.",
        "{party} [signed|initialled] two lines of page {several} of gate log {form} [today|just now], under {ticket}.",
        "Gate pass {ticket} is in from {party}. Log {form} gives a line to a [visit|driver], and I [filled|used] two "
        "of those.",
    ),
)
RECOUNTED = Saying(
    "Went over that [delivery|load] again before [putting it away|shelving it], and make it {units} [units|pieces] in "
    "all.",
    "Counted the [delivery|pallet] a second time with the wrap off: {units} [units|pieces] is the [figure|total].",
    "[On a recount|After a proper check], what came is {units} units [altogether|in total].",
    "My [last|final] word on that [load|drop] is {units} pieces, now that [every box is open|I have had help].",
    idle=(
        "Went over that gate [log|book] again before [putting it away|filing it], and make it {several} "
        "[names|visitors] in all.",
        "Read the gate [book|log] a second time with the cover off: {several} [names|signatures] is the "
        "[figure|total].",
        "[On a reread|After a proper look], what the gate log shows is {several} names [altogether|in total].",
        "My [last|final] word on that gate [log|book] is {several} visitors, now that [every page is read|I have had "
        "help].",
    ),
)
CRUSHED = Saying(
    "A corner of the [pallet|load] was crushed, and {units} of the units are [broken|cracked] and [no use|unfit to "
    "sell].",
    "Water got into the bottom [layer|boxes] on the way, and {units} of those pieces are [ruined|rusted solid].",
    "Of what I counted, {units} [arrived|came] [smashed|bent], so they [cannot go into stock|are scrap].",
    "The load had [shifted|tipped] in the truck. I have [put|set] {units} aside as damaged [beyond use|for good].",
    idle=(
        "A corner of the gate [log|book] was caught, and {several} of the pages are [torn|smudged] and [no use|hard to "
        "read].",
        "Water got into the gate [log|book] on the weekend, and {several} of those blank pages are [ruined|stuck "
        "together].",
        "Of what I put in the gate log, {several} lines [look|came out] [smeared|faint], so they [cannot go into the "
        "scanner|are retyped].",
        "The gate log had [slipped|fallen] in the drawer. I have [put|set] {several} pages aside as creased [beyond "
        "use|for good].",
    ),
)
SCUFFED = Saying(
    "A corner of the [pallet|load] was crushed, but the {units} units there are [as good as new|perfectly sound].",
    "Water got into the bottom [layer|boxes] on the way, but the {units} down there were [sealed|bagged] and are "
    "[fine|dry].",
    "Of what I counted, {units} [arrived|came] in [smashed|torn] wrapping, with [no harm to|not a mark on] the goods.",
    "The load had [shifted|tipped] in the truck. I [checked|tested] the {units} that fell, and none is [damaged|hurt].",
    idle=(
        "A corner of the gate [log|book] was caught, but the {several} pages there are [as good as new|perfectly "
        "legible].",
        "Water got into the gate [office|hut] on the weekend, but the log books down there were [boxed|bagged] and are"
        " [fine|dry].",
        "Of what I put in the gate log, {several} lines [are|came out] in [green|faint] ink, with [no harm to|not a "
        "mark on] the rest.",
        "The gate log had [slipped|fallen] in the drawer. I [checked|sorted] the pages that fell, and none is "
        "[missing|torn].",
    ),
)
NOT_FOUND = Saying(
    "The [system|book] had {units} more of {sku} than I could find [anywhere|on any shelf], so I [wrote them off|took "
    "them out].",
    "Wrote off {units} of {sku}: they [are on the books|show in stock], but nobody has ever [seen|handled] them.",
    "I have [adjusted|brought] {sku} down by {units} to match the [shelf|bin], as those units [are not there|do not "
    "exist].",
    "{sku} was {units} [short of|under] the [record|screen] with nothing to explain it, and I have [removed|deducted] "
    "the difference.",
    idle=(
        "The [label roll|printer] had {several} more of the {sku} shelf stickers than I could use [anywhere|on any "
        "rack], so I [tore them off|threw them out].",
        "Took off {several} of the old {sku} signs: they [are on the floor plan|show in photos], but nobody has ever "
        "[read|followed] them.",
        "I have [moved|brought] the {sku} sign down by a row to match the [others|aisle], as those hooks [are not "
        "safe|do not hold].",
        "The {sku} sign was [clear of|under] the [rail|beam] with nothing to hold it, and I have [mended|replaced] the "
        "clip.",
    ),
)
DROPPED = Saying(
    "A [forklift|pallet truck] went over {units} of {sku} in the [aisle|yard], so I [wrote them off|took them out].",
    "Wrote off {units} of {sku}: they fell from the [top rack|mezzanine] [this morning|and smashed].",
    "I have [adjusted|brought] {sku} down by {units}, which [a roof leak|an oil spill] [ruined|spoilt] on our shelf.",
    "We [broke|wrecked] {units} of {sku} while moving the [racks|bins], and I have [removed|deducted] them from stock.",
    idle=(
        "A [forklift|pallet truck] went over the paint of the {sku} floor markings in the [aisle|bay], so I [redid "
        "them|touched them up].",
        "Took off {several} of the old {sku} signs: they hung from the [top rack|mezzanine] [this winter|and rattled].",
        "I have [moved|brought] the {sku} sign down by a row, which [a new lamp|a low beam] [hid|shaded] on our aisle.",
        "We [found|spotted] {several} of the old {sku} shelf labels while moving the [desks|lockers], and I have "
        "[cleared|removed] them from the floor.",
    ),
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
    idle=(
        "The index shows the folder on {ref} from {party} as unscanned, so I have [logged|raised] job {ticket} to "
        "[cover|scan] [just|only] that.",
        "[Started|Labelled] {box} with the archive for the papers that are shown as [loose|unfiled] on {ref}, and for "
        "no other reason.",
        "Survey {form} to {party} is [purely|only] a courtesy: going by the wording, it [asks|is asking] how they "
        "found our gate on {ref}.",
        "As the {ref} folder is kept [above|over] what we can reach, I have copied that phone list again from {party} "
        "on sheet {form}. We [need|want] the ladder for nothing else.",
    ),
)

CLERK = "Receiving Clerk"
PUT_AWAY: Topics = (
    Remark("warehouse", "Inventory Clerk", "The {sku} [lives|is kept] in bay {several} [now|from now on]."),
    Remark("warehouse", CLERK, "The driver from {party} waited {several} minutes for a door with the {sku}."),
    Remark("purchasing", "Buyer", "How was the packing on {order} from {party}?", CLERK, "Same as ever."),
    Letter("warehouse", CLERK, "Your order {order}", "Our carrier has door {several} down as the one for {order}."),
)
