"""Idle talk about invoices. It has the senders, sums and references that deciding messages have."""

from worlds.company.writing import Letter, Remark, Topics

PAYABLES, RECEIVABLES = "Accounts Payable Clerk", "Accounts Receivable Clerk"

VENDOR_INVOICE: Topics = (
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "[Here is|Please find|We enclose] our invoice {number} for {total}, [against|raised on] your {order}.",
        opens=True,
    ),
    Letter(
        "payables",
        PAYABLES,
        "Your account with {party}",
        "Our auditors are [sampling invoices|testing our sales ledger], and {number} for {total} is among those "
        "picked. [They may write to you about it|You need do nothing unless they write].",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "[Please note that our|Our] credit team has moved [to a new office|across town]. This is about our street "
        "address only, should you write to us about {number}.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Your order {order}",
        "The carrier has [sent back|returned] its paperwork for {order}. [Do you want|Would you like] a copy to go "
        "with {number}?",
        "[No need, thank you|Thank you, but no]. We keep our own papers for {number}.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "I [must complain|am sorry to have to say] that our driver was [kept at your gate for an hour|sent to the "
        "wrong gate twice] with {order}, invoice {number}. Your warehouse has since apologised, and we regard it as"
        " closed.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "[We have found a mistake|There is a slip] in the footer of {number}: it gives our old [fax number|opening "
        "hours]. It touches no figure, so we will not reissue it.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Your account with {party}",
        "[From next month|After this quarter] our invoices will have a new [layout|logo]. We are not reissuing "
        "earlier ones, such as {number} for {total}.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "[A colleague|Somebody new] will cover my desk while I am [on leave|on a course] next month. Questions on "
        "{number} should still come to this address.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Your order {order}",
        "Our [review|quarterly check] shows that we never asked for our pallets back from {order}, billed on "
        "{number}. [We have written them off|Please keep them], at no charge.",
    ),
    Remark(
        "payables",
        "Controller",
        "[Please keep|Do not archive] the paper copy of {number} from {party} [for now|just yet]. The auditors want"
        " examples of vendors' layouts.",
        PAYABLES,
        "[It is in the tray on my desk|I have put it in their folder].",
    ),
    Remark(
        "payables",
        "Controller",
        "I [had a call from|have just spoken to] {party}, who mentioned {number}. They were also after "
        "[our new switchboard number|a name for their newsletter].",
    ),
    Remark(
        "payables",
        "Controller",
        "In my own report, {number} from {party} [moves|has gone] from one cost center to [another|the next].",
    ),
    Remark(
        "payables",
        PAYABLES,
        "Should I hold the scan of {number} from {party} back from the archive until [the drive is replaced|the "
        "index is rebuilt]?",
        "Controller",
        "[No, scans can be filed as usual|No, that work does not touch scans].",
    ),
    Remark(
        "payables",
        "Chief Financial Officer",
        "[I am using|I have borrowed] {number} from {party}, {total}, as an example in the [board pack|training "
        "slides].",
    ),
    Remark(
        "payables",
        "Purchasing Manager",
        "We [meet|sit down with] {party} next month about next year's catalog. I am taking {order} and {number} "
        "along [as background|to show what we buy].",
    ),
    Remark(
        "warehouse",
        "Receiving Clerk",
        "[Trouble|A bit of a scene] with {order} from {party}, invoice {number}: their truck [blocked the "
        "yard|parked across door two]. They have apologised.",
    ),
    Remark(
        "warehouse",
        "Warehouse Manager",
        "The [empty pallets|packing crates] from {order}, {party}, invoice {number}, are [in the way|taking up a "
        "bay]. Can they go?",
        "Receiving Clerk",
        "[Yes, the recycler comes this week|I will move them outside].",
    ),
    Remark(
        "warehouse",
        "Receiving Clerk",
        "I [could not find|had mislaid] my clipboard with {order} from {party} on it, invoice {number}. [It was in "
        "the forklift|It has turned up], so stop looking.",
    ),
    Remark(
        "purchasing",
        "Buyer",
        "[Has {party} billed {order}|Is there an invoice from {party} for {order}]? I [want to close my file on "
        "it|am tidying my files].",
        PAYABLES,
        "Yes, [as|it is] {number}, for {total}.",
    ),
)
"""These hold whatever has become of the invoice."""

UNPAID_VENDOR_INVOICE: Topics = (
    *VENDOR_INVOICE,
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "[Could you confirm|Can you tell me] that {number} reached you? It is for {total}, and [our system shows "
        "no|we have had no] acknowledgement.",
        "We have {number} on file against {order}.",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Statement from {party}",
        "[This month's|Our latest] statement will list {number} for {total}. It is for your records, and [is not a "
        "reminder|needs no reply].",
    ),
    Letter(
        "payables",
        PAYABLES,
        "Invoice {number}",
        "[Whenever|When] {number} is paid, could the advice quote our number as well as {order}? [It helps us to "
        "match it|Our new system looks for it].",
        "Our advices always quote the invoice number.",
    ),
    Remark(
        "payables",
        "Controller",
        "Which order does {number} from {party} belong to? I am looking at the {total} for the [cash "
        "forecast|month's commitments].",
        PAYABLES,
        "[That is|It belongs to] {order}.",
    ),
    Remark(
        "payables",
        "Controller",
        "I [had {number} from {party} in the wrong column|mistyped {number} from {party}] in my forecast sheet. I "
        "have corrected the sheet.",
    ),
)

CUSTOMER_INVOICE: Topics = (
    Letter(
        "billing",
        RECEIVABLES,
        "Invoice {number}",
        "Could you send [another copy|a PDF] of {number}? It is the one for {total}, on our order {order}.",
        "A copy of {number} is on its way to you.",
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Our order {order}",
        "[We have|Thank you for] {number} for {total}, which came in today.",
        opens=True,
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Invoice {number}",
        "[Our scanner cut the order number off {number}|I cannot read our order number on {number}]. It is the one "
        "for {total}.",
        "{number} is for your order {order}.",
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Invoice {number}",
        "Our accounts office [has moved to another floor|has a new mail room]. The company and its address are as "
        "on {number}, so nothing needs changing.",
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Our order {order}",
        "We [complained|wrote to your carrier] about where the driver parked with {order}, invoice {number}. They "
        "have apologised, and [that is the end of it|we are content].",
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Invoice {number}",
        "Our auditors have [picked|sampled] {number} for {total}, among many others. [They may write to you|You may"
        " get a form from them] later in the year.",
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Invoice {number}",
        "[I am afraid that|It seems that] your covering note for {number} [spelled my name wrongly|had my old job "
        "title]. The invoice is not affected.",
        "[Sorry about that|My apologies]. I have corrected our address book.",
    ),
    Remark(
        "sales",
        "Account Manager",
        "{party} [asked for our new catalog|want to come to the trade fair]. I found their contact on {number}, "
        "{total}.",
    ),
    Remark(
        "receivables",
        "Account Manager",
        "I had [a long call|an awkward call] with {party}, who had {number} in front of them. We talked "
        "mostly about [our hold music|the size of our envelopes].",
    ),
    Remark(
        "receivables",
        "Credit Manager",
        "What was the {total} billed to {party}? I am [tidying|filling in] my review sheet.",
        RECEIVABLES,
        "That is {number}, for their order {order}.",
    ),
    Remark(
        "receivables",
        "Controller",
        "The auditors [have asked for|want to see] the shipping papers behind {number} to {party}. It is a random "
        "sample, and [I have sent them|they have them now].",
    ),
    Remark(
        "receivables",
        "Controller",
        "I [had {number} to {party} under the wrong region|counted {number} to {party} in the wrong week] in my "
        "sales report. [My mistake|I have mended it].",
    ),
    Remark(
        "receivables",
        "Sales Manager",
        "[I am using|I have borrowed] {number} to {party}, {total}, to show the new starters [how an invoice is "
        "laid out|where the order number goes].",
    ),
)

UNPAID_CUSTOMER_INVOICE: Topics = (
    *CUSTOMER_INVOICE,
    Remark(
        "receivables",
        "Controller",
        "Is the {total} from {party} one invoice or several? It is for the [cash forecast|bank's quarterly pack].",
        RECEIVABLES,
        "[Just the one|One], {number}.",
    ),
    Remark(
        "receivables",
        "Credit Manager",
        "[My aging sheet|The sheet for my review] had {number} of {party} on two lines. That was [my formula|a "
        "paste of mine], and I have mended it.",
    ),
    Letter(
        "billing",
        RECEIVABLES,
        "Statement",
        "Could future statements show our order number beside yours? For {number} that would be {order}.",
        "[I will suggest it|I have passed the idea on] to those who look after the layout.",
    ),
)
