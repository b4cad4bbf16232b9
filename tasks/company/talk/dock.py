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
        "Our portal [lists|is live for] your order {order}, and gives both of us one page with PDF and EDI files on "
        "it.",
        "A GPS pin of your gate is on file against {order}, under [reference|entry] {ticket}, for [use by our "
        "drivers|our carrier and its drivers].",
        "We have [saved|filed] PDF copies of your {order} for reference. The [B2B|EDI] portal will [show|have] the "
        "links.",
        "[Expect|Look out for] a PDF survey on {order} in [a couple of days|two days or so]. That is part of our QA "
        "work, which [needs feedback|scores us against targets].",
    ),
)
TALLY = Saying(
    "[Dock tally|My count] for {note} from {party}: {units} [units|pieces] of {sku} came off the [truck|trailer].",
    "[Unloaded|Took in] {note} from {party}, and counted {units} [units|pieces] of {sku}[ in all|].",
    "{party} [delivered|brought] {units} of {sku} [today|just now], by my count, under {note}.",
    "{note} is in from {party}. I [make it|get] {units} of {sku}[, counted singly| on the floor|].",
    idle=(
        "[Paperwork|My filing] for {ref} from {party}: clean scans of the {sku} [data sheet|catalog page] came off the"
        " [copier|machine].",
        "Scanned [all|both] pages of {sku} [specs|instructions] from {party}, and [saved|filed] copies in my {ref} "
        "folder.",
        "{party} [sent|supplied] copies of {sku} [specs|brochures] by mail [today|just now], and my scan is under "
        "{ref}.",
        "Literature for {ref} is in from {party}. I [made|saved] scans of the {sku} [leaflet|spec sheet][, both "
        "sides|].",
    ),
)
CARTONS = Saying(
    "[Dock tally|My count] for {note} from {party}: {cartons} [cartons|boxes] of {sku}, {each} in [each|every one].",
    "[Unloaded|Took in] {note} from {party}. It is {cartons} [cartons|cases] of {sku}, each [holding|with] {each} "
    "pieces.",
    "{party} [delivered|brought] {cartons} [packs|boxes] of {each} of {sku} [today|just now], under {note}.",
    "{note} is in from {party}. The {sku} comes {each} to a [case|pack], and I [make it|get] {cartons} of those.",
    idle=(
        "[Paperwork|My filing] for {ref} from {party}: scanned [two|three] pages of {sku} specs, [each|every one] in "
        "color.",
        "Scanned {sku} [data sheets|brochures] from {party}. It is one file for {ref}, with each set of pages in "
        "[color|order].",
        "Scanned [two|three] pages of {sku} specs from {party} [today|just now], all filed under {ref}.",
        "Literature for {ref} is in from {party}. The {sku} comes with [care notes|instructions], and I [made|saved] a"
        " scan of those.",
    ),
)
RECOUNTED = Saying(
    "Went over that [delivery|load] again before [putting it away|shelving it], and make it {units} [units|pieces] in "
    "all.",
    "Counted the [delivery|pallet] a second time with the wrap off: {units} [units|pieces] is the [figure|total].",
    "[On a recount|After a proper check], what came is {units} units [altogether|in total].",
    "My [last|final] word on that [load|drop] is {units} pieces, now that [every box is open|I have had help].",
    idle=(
        "Went over that scan again before [closing it|logging off], and put [all|each] of the pages in order.",
        "Ran the scan a second time with the [staple out|sticky note off]: the [text|print] is [much|far] clearer.",
        "[On a second look|After checking], what I scanned is [sharp|clear] enough in print.",
        "My [last|second] go at that scan took {several} seconds, now that [the copier is fixed|I have had help].",
    ),
)
CRUSHED = Saying(
    "A corner of the [pallet|load] was crushed, and {units} of the units are [broken|cracked] and [no use|unfit to "
    "sell].",
    "Water got into the bottom [layer|boxes] on the way, and {units} of those pieces are [ruined|rusted solid].",
    "Of what I counted, {units} [arrived|came] [smashed|bent], so they [cannot go into stock|are scrap].",
    "The load had [shifted|tipped] in the truck. I have [put|set] {units} aside as damaged [beyond use|for good].",
    idle=(
        "A corner of the page was [folded|turned] over, and some of the lines on the scan are [blurred|faint] and [no "
        "use|hard to read].",
        "Dust got onto the [glass|scanner] again, and [two|several] of those scanned pages are [speckled|streaky].",
        "Of what I scanned, the [drawings|pictures] came out [dark|gray], so they are best seen on paper.",
        "The copier had [jammed|frozen] in the middle of the scan. I have [run|put] the pages through [by hand|one by "
        "one].",
    ),
)
SCUFFED = Saying(
    "A corner of the [pallet|load] was crushed, but the {units} units there are [as good as new|perfectly sound].",
    "Water got into the bottom [layer|boxes] on the way, but the {units} down there were [sealed|bagged] and are "
    "[fine|dry].",
    "Of what I counted, {units} [arrived|came] in [smashed|torn] wrapping, with [no harm to|not a mark on] the goods.",
    "The load had [shifted|tipped] in the truck. I [checked|tested] the {units} that fell, and none is [damaged|hurt].",
    idle=(
        "A corner of the page was [folded|turned] over, but the lines there are [all on the scan|perfectly clear on "
        "the scan].",
        "Dust got onto the [glass|scanner] again, but the pages were [printed large|in bold type] and are "
        "[fine|readable] on the scan.",
        "Of what I scanned, the [drawings|pictures] came out in [gray|black and white], with no [harm to|effect on] "
        "the text.",
        "The copier had [jammed|frozen] in the middle of the scan. I [checked|looked at] the pages, and none is "
        "[blurred|cut off].",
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
        "The [shelf|bin] labels of {sku} had smaller barcodes than I could [scan|read], so I [peeled them off and put "
        "up new ones|swapped them out].",
        "Ran off bigger shelf labels for {sku}: they say the same, but nobody needs [a ladder|a flashlight] for "
        "[reading|scanning] them.",
        "I have [moved|brought] the shelf label of {sku} down to eye level, as those [scanners do not reach that "
        "high|top rails are not easy to see].",
        "The aisle sign of {sku} was [hanging by one corner|coming off the rail], and I have [tightened|replaced] the "
        "clips.",
    ),
)
DROPPED = Saying(
    "A [forklift|pallet truck] went over {units} of {sku} in the [aisle|yard], so I [wrote them off|took them out].",
    "Wrote off {units} of {sku}: they fell from the [top rack|mezzanine] [this morning|and smashed].",
    "I have [adjusted|brought] {sku} down by {units}, which [a roof leak|an oil spill] [ruined|spoilt] on our shelf.",
    "We [broke|wrecked] {units} of {sku} while moving the [racks|bins], and I have [removed|deducted] them from stock.",
    idle=(
        "A [light|lamp] went out over the {sku} shelf [this morning|in the night], so I [called maintenance|had the "
        "tube changed].",
        "Took [new|fresh] photos of {sku} for the pickers: the old ones were [too dark|out of focus].",
        "I have [added|pinned] a photo of {sku} to our aisle map, which [a new picker|one of the temps] had "
        "[requested|suggested].",
        "We [swept|cleaned] the aisle by {sku} while it was quiet, and I have [repainted|retaped] the lines on the "
        "floor.",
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
        "The system was slow to open {ref} from {party} [today|this morning], so I have [logged|raised] {ticket} with "
        "IT to [look into|check] that.",
        "[Rang|Called] {party} for the name of the rep who is shown on {ref}, and for no other reason than to "
        "[update|tidy] the phone list.",
        "My next call to {party} is [purely|only] a courtesy: going by my notes, I have never [met|spoken to] their "
        "rep for {ref}.",
        "As {ref} from {party} shows [well|clearly] what an order looks like, I have put a picture of that in the "
        "notes for new buyers. We [had|were using] a made-up one.",
    ),
)

CLERK = "Receiving Clerk"
PUT_AWAY: Topics = (
    Remark("warehouse", "Inventory Clerk", "The {sku} [lives|is kept] in bay {several} [now|from now on]."),
    Remark("warehouse", CLERK, "The driver from {party} waited {several} minutes for a door with the {sku}."),
    Remark("purchasing", "Buyer", "How was the packing on {order} from {party}?", CLERK, "Same as ever."),
    Letter("warehouse", CLERK, "Your order {order}", "Our carrier has door {several} down as the one for {order}."),
)
