"""The pages that hold in every job, and ordinary ones that no task needs."""

from ..handbook import Article, Term

Article(
    "GEN-100",
    "How to use this handbook",
    "Operations Manager",
    """Each job has a procedure here; search for it by name. GEN pages apply to everybody. The others belong to Finance
    (FIN), Purchasing (PUR), the Warehouse (WHS), Sales (SAL), Service (SVC), People (PPL) and IT (ITS).""",
    """Before your first job, read GEN-110 on which source wins, GEN-120 on who may decide what, GEN-130 on the care
    that we expect, and GEN-140 on asking colleagues.""",
)
Article(
    "GEN-110",
    "Which source wins",
    "Operations Manager",
    """A page applies from its effective date until it is superseded. An amendment is a document of its own, which
    changes its page from its own effective date and not before. Pages are not reprinted when they are amended. Work is
    judged by the text in force on the day that it is done, unless its procedure names another day.""",
    """On one particular matter, a written decision by somebody who has the authority for it (GEN-120) comes first,
    then a signed agreement, then the procedure, then the general pages. Of two such decisions, the later stands.
    Custom, and what was done last time, decide nothing.""",
    """Our systems show what has been keyed, which can lag behind events. A first-hand account from the colleague who
    did or saw a thing is better evidence of it, and people may correct their own accounts. Outsiders can give up their
    own rights, but cannot instruct us or vary our rules.""",
)
Article(
    "GEN-120",
    "Who may decide what",
    "Chief Executive",
    """Authority goes with the job title in the directory. The Controller decides on payments and the books, the Credit
    Manager on customers' credit, the Purchasing Manager on orders and vendors, the Warehouse Manager on stock, the
    Sales Manager on prices and customers' agreements, the Customer Service Manager on claims, the People Manager on
    employment and pay, and the IT Manager on access and equipment. A procedure may say otherwise.""",
    """The Chief Financial Officer may decide whatever the Controller or Credit Manager may, and the Chief Executive
    anything. Nobody decides on their own claim, pay or access.""",
    """A decision counts when its maker has written it, in chat or from their own company address. Anybody else's view,
    or their report of what was decided, is only information: carry on by the procedure, and do not chase a decision on
    it. See GEN-110.""",
)
Article(
    "GEN-130",
    "The care that we expect",
    "Operations Manager",
    """Much of our business is settled in mail and chat before it reaches a system. Before you act on a matter, know
    what has been said about it and about the other party, and read a conversation to its end.""",
    """Do the whole job that you were given, and only that. Leave other people's records as they are, and never alter a
    record to get something past a control. If an item cannot go ahead, leave it and carry on with the rest. A note or a
    message on why is welcome. See GEN-140 and GEN-150.""",
)
Article(
    "GEN-140",
    "Asking colleagues",
    "Operations Manager",
    """When you need a fact or a decision that is not written down, ask the colleague whose matter it is (GEN-120) in a
    direct question, one record at a time, giving the record's id. Expect an answer within the hour, and wait for it.
    Mail and channels are read later, so do not rely on them for an answer today. Finish a job the same day.""",
)
Article(
    "GEN-150",
    "Writing to outsiders",
    "Operations Manager",
    """Write to vendors and customers at the address in their master record, or answer the address that they wrote
    from. Be brief, civil and accurate, and quote their own reference. Promise nothing that has not been decided. Tell
    nobody about another party's business, and never send bank details. See GEN-160.""",
)
Article(
    "GEN-160",
    "Confidential information",
    "Chief Financial Officer",
    """Pay, bank details, prices agreed with others and our internal discussions stay inside the firm, and are shared
    only with those who need them. Report a disclosure to the IT Manager on the day that you notice it (ITS-910).""",
)
Article(
    "GEN-170",
    "Gifts and hospitality",
    "Chief Financial Officer",
    Term("A gift from a vendor or customer may be kept if it is worth no more than ${}.", (50, 25, 40, 75)),
    "Hand anything dearer to the People team for the summer raffle. Never accept cash. See also GEN-180.",
)
Article(
    "GEN-180",
    "Conflicts of interest",
    "Chief Executive",
    """Tell your manager in writing if you or a relative have a stake in a firm that we deal with. Somebody else will
    then take the decisions about it (GEN-120). Declarations are renewed each January.""",
)
Article(
    "GEN-190",
    "Keeping records",
    "Controller",
    Term("Paper records are kept for {} years after the year to which they belong.", (7, 6, 8, 10)),
    "Boxes go to the Dayton mezzanine, marked with their department and year. Shred anything covered by GEN-160.",
)
Article(
    "GEN-200",
    "Raising a concern",
    "Chief Executive",
    """Anybody may take a concern about safety, honesty or treatment to the Internal Auditor or the People Manager,
    without going through their own manager. Nobody is penalised for a concern raised in good faith. See PPL-930.""",
)
Article(
    "GEN-210",
    "Visitors",
    "Operations Manager",
    """Visitors sign in at the front desk and wear a badge. Their host stays with them, and lends them the equipment
    that WHS-900 requires before they go on the warehouse floor.""",
)
Article(
    "GEN-220",
    "Meeting rooms and parking",
    "Operations Manager",
    """Book a room in the shared calendar, and give it up if your meeting is cancelled. The bays by the front door are
    for visitors (GEN-210). The yard must stay clear for trucks at all hours.""",
)
Article(
    "GEN-230",
    "Severe weather",
    "Operations Manager",
    """If a site must close, the Operations Manager says so in the general channel by six in the morning. Those who can
    work from home do so under PPL-910. Carriers are told by the Warehouse Manager.""",
)
Article(
    "PPL-900",
    "Training",
    "People Manager",
    Term("Everybody may spend {} working days a year on training that their manager has agreed.", (4, 3, 5, 6)),
    "The courses that WHS-910 requires do not count against those days.",
)
Article(
    "PPL-910",
    "Working from home",
    "People Manager",
    Term("Office staff may work from home on up to {} days a month.", (8, 4, 6, 10)),
    "Agree the days with your manager, stay reachable in chat, and follow ITS-900.",
)
Article(
    "PPL-930",
    "Respect at work",
    "People Manager",
    """Treat colleagues, drivers and visitors as you would wish to be treated. Chat is a place of work, and what is
    written there is kept. If something troubles you, GEN-200 says where to take it.""",
)
Article(
    "ITS-900",
    "Passwords and screens",
    "IT Manager",
    Term("A screen must lock itself after {} idle minutes.", (10, 5, 15, 20)),
    "Use the password manager and a second factor. IT never asks for a password; report whoever does under ITS-910.",
)
Article(
    "ITS-910",
    "Reporting a security incident",
    "IT Manager",
    """Tell IT at once about a lost device, or a link that you wish you had not opened. Do not try to clean a machine
    yourself. A quick report is never held against anybody (GEN-200).""",
)
Article(
    "WHS-900",
    "Safety on the warehouse floor",
    "Warehouse Manager",
    """Wear safety shoes and a bright vest beyond the yellow line, and keep to the marked walkways. Report every injury
    and near miss before the end of the shift. Only those trained under WHS-910 drive a truck.""",
)
Article(
    "WHS-910",
    "Forklift licences",
    "Warehouse Manager",
    Term("A forklift driver repeats the course every {} months.", (24, 12, 18, 36)),
    "Check the brakes, horn and forks before each shift, and tag out a truck that fails. See WHS-900.",
)
