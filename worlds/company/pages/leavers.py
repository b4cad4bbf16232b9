"""How people leave."""

from ..handbook import Article, Term

LEAVE_PAID = Term("Leave that is still unused is paid at the daily rate, for up to {} days.", (10, 8, 12, 15))

Article(
    "PPL-310",
    "Offboarding leavers",
    "People Manager",
    """On each pay day we offboard everybody with an open leaver's file whose last day has come. Their work is handed
    over and their logins are closed (PPL-330), they get their final pay (PPL-320), and then their file is closed.
    Little of this can be undone, so GEN-130 applies in full.""",
    """The last day is the one on file, unless somebody with authority over employment (GEN-120) has moved it or let the
    person stay. For anybody who has not yet left, nothing at all is done. Whoever offboards does not edit the
    file's figures, even where they have proved wrong.""",
)
Article(
    "PPL-320",
    "Final pay",
    "People Manager",
    """Final pay is sent once, as one sum before tax. It starts from the daily rate for each Monday to Friday after the
    day that they have been paid through, up to and including their last day. Holidays and days of leave count as
    worked.""",
    LEAVE_PAID,
    """Add any bonus that somebody with authority over pay (GEN-120) has granted. Take off any advance that is still
    owed, and the value on file of any equipment that has not come back to us. Only that same authority can let anybody
    off either. Final pay that the bank has returned is sent again on pay day; the account has been put right by
    then. See PPL-310.""",
)
Article(
    "PPL-330",
    "Leavers' work and access",
    "IT Manager",
    """No work may be lost. Every work item of a leaver's goes to their own manager, or to the successor whom that
    manager has named.""",
    """Every login is closed, except one that somebody with authority over access (GEN-120) wants kept open; that does
    not hold up the pay or the file. While the Internal Auditor has a hold on a person's mail, their mail login is
    preserved before it is closed. For privacy, nothing else is ever preserved. See PPL-310.""",
)
