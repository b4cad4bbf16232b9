"""How deliveries are booked, and how a wrong booking is put right."""

from ..handbook import Article

Article(
    "WHS-110",
    "Booking deliveries",
    "Warehouse Manager",
    """The Receiving Clerk counts each delivery at the dock and posts the tally in the warehouse channel, under the
    number of its delivery note. The goods receipt is keyed from that later. What arrived is what the Receiving Clerk
    last said had arrived (GEN-110). The vendor's dispatch advice says which order a delivery is for, but its quantities
    are only what they meant to send.""",
    """A delivery is booked once, on its own order, under its note's number and in single units. Only good units are
    accepted into stock. Damaged ones are keyed as damaged, which opens a discrepancy. See also WHS-120.""",
)
Article(
    "WHS-120",
    "Correcting a goods receipt",
    "Warehouse Manager",
    """A wrong receipt is reversed, and the delivery is booked again as it should have been. Units that were only left
    off may instead be added, under the same note's number with a letter after it. The correction is done when the
    orders, the stock and the vendor's invoice (WHS-130) stand as they would if the receipt had been right from the
    start. The quantities and prices ordered stay as they are, and so does whatever has really happened since. An order
    that was placed only because of the mistake is cancelled, with its requisition, if nothing has come on it.""",
    """Book stock must end at what is really on the shelf. Where it needs adjusting for that, no fresh count is
    required: key and post a count at the right figure, or write the difference off.""",
    """Where we have already paid for more units than came, the receipt cannot be reversed, and stays. Adjust the stock,
    and leave a discrepancy of the kind short open on that receipt for those units, so that Payables claims them.""",
)
Article(
    "WHS-130",
    "Receipts and vendors' invoices",
    "Controller",
    """An unpaid invoice stands approved if every unit that it bills has been accepted on its order, and otherwise on
    hold for quantity. Whoever corrects a receipt (WHS-120) sees to that, and may hold an invoice while they work. One
    that is stopped under FIN-230 stays on hold regardless. Paying, and getting credit memos, are left to Payables.""",
)
