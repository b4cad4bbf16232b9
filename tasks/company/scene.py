"""What a family stages its cases with: the firm's people, new parties, ordinary documents and the talk about them.

Records are written directly, as going through the tools would cost several times as much at every size.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from typing import Any

from silo_mcp import ChatMessage, Dice, Email, Money
from worlds.company.handbook import Handbook
from worlds.company.model import Company
from worlds.company.writing import Contact, Topics, Writer, mailbox
from worlds.erp.lines import subtotal
from worlds.erp.records.company import User
from worlds.erp.records.inventory import Line, OrderLine
from worlds.erp.records.payables import VendorInvoice, VendorPayment
from worlds.erp.records.purchasing import GoodsReceipt, PurchaseOrder, ReceiptLine, Terms, Vendor
from worlds.erp.records.sales import Customer, CustomerInvoice, CustomerPayment
from worlds.erp.stock import move_stock

from .background import Background, Matter
from .talk import invoices
from .talk.everyday import SMALL_TALK

SURNAMES = """
    Abernathy Acosta Babcock Bellamy Bjornstad Cavanaugh Chisholm Crowder Dabrowski Delacroix Dudley Eastman Eckhart
    Esposito Fitzgibbon Fujimoto Gallagher Goodwin Grimaldi Hendricks Huxley Ibarra Ishikawa Jablonski Jessup Juarez
    Kaminski Kirkwood Kruger Lefevre Lockhart Lundqvist Macready Mazur Montoya Nesbitt Nyberg Ogilvie Olmstead Ortega
    Paxton Pickering Prescott Quigley Rasmussen Rutledge Saxby Schaefer Sorensen Talbot Tremblay Truesdale Ulrich
    Underhill Vandermeer Vickers Wakefield Whitlock Wozniak Yardley Yoder Zamora Zeller
"""
NAME_STARTS = """
    Alder Amber Ash Bar Bell Birch Black Brad Bram Cald Carl Clay Cold Cran Dal Dray Dun Elm Fair Fen Gar Glen Hal
    Hart Haw Hol Iver Kel Kings Lang Lark Lin Mar Mel Nor Oak Pem Quar Rad Red Ros Sel Stan Thorn Upper Wal West Win
"""
NAME_ENDS = """
    bank beck borne bridge brook bury by combe cote croft dale den field ford gate grove ham haven hill holt hurst
    land leigh mere mont more ridge shaw stead ton vale wick
"""
VENDOR_TRADES = ("Bearings", "Electric", "Fasteners", "Hydraulics", "Safety", "Tooling", "Components", "Supply")
CUSTOMER_TRADES = ("Foods", "Packaging", "Steel", "Plastics", "Dairy", "Marine", "Paper", "Foundry", "Transit")
FIRST_NAMES = """
    Ada Bruno Celia Dmitri Elena Femi Gwen Hassan Ingrid Jonas Keiko Luis Mona Nils Oona Pavel Rhea Stefan Tamsin
    Umar Vera Wendell Ximena Yann
"""


class Scene:
    """One seed's firm while it is being arranged. `write` is its `Writer`, and `handbook` its `Handbook`."""

    def __init__(self, company: Company, rng: Dice, acting_as: str, topics: Topics = ()) -> None:
        self.company, self.rng, self.today = company, rng, company.today
        self.handbook = Handbook(company, rng)
        self._titled = {one.title: company.users.where(title=one.title, active=True) for one in company.users}
        self.me = self.person(acting_as)
        company.acting_user_id = self.me.id
        self.write = Writer(company, rng)
        self.write.topics = (*SMALL_TALK, *topics)
        self.filler: list[Email | ChatMessage] = []
        """The messages that must bear on no case."""
        self._products = company.products.where(active=True)
        self._names = self._new_names()
        self._contacts: dict[str, Contact] = {}
        self._matters: list[Matter] = []
        self._numbers: set[int] = set()
        self._phones: set[str] = set()
        self._invoices: dict[str, tuple[VendorInvoice | CustomerInvoice, Vendor | Customer, dict[str, Any]]] = {}
        """The last one that was written for each party, which is talked about."""

    def ago(self, days: int) -> date:
        return self.today - timedelta(days=days)

    def person(self, title: str, *, besides: User | None = None) -> User:
        """One of the standing staff who has this job title."""
        people = self._titled[title]
        return self.rng.choice([one for one in people if one.id != besides.id] if besides else people)

    def contact(self, party: Vendor | Customer) -> Contact:
        """Who writes from a vendor's or customer's address."""
        if party.email not in self._contacts:
            self._contacts[party.email] = Contact(
                f"{self.rng.choice(FIRST_NAMES.split())} at {party.name}", party.email
            )
        return self._contacts[party.email]

    def number(self, prefix: str) -> str:
        """A reference that nothing else has, and that tells nothing of a record's id."""
        while (number := self.rng.randrange(100_000, 1_000_000)) in self._numbers:
            pass
        self._numbers.add(number)
        return f"{prefix}-{number}"

    def retyped(self, number: str, same: bool) -> str:
        """`number`, or another of its series, keyed without its hyphen either way so that the slip tells nothing."""
        return (number if same else self.number(number.partition("-")[0])).replace("-", "")

    def phone(self) -> str:
        """One that nobody else has, as a shared number is a sign of fraud. Only 555 01xx is kept for fiction."""
        area, line = self.rng.choice((216, 260, 419, 937)), self.rng.randrange(100)
        while (phone := f"+1 {area} 555 01{line:02}") in self._phones:
            area += 1
        self._phones.add(phone)
        return phone

    def bank_account(self) -> str:
        return f"{self.rng.randrange(1000, 10_000)}-{self.rng.randrange(10**7, 10**8)}"

    def vendor(self, **fields: Any) -> Vendor:
        """A new vendor, by default active and on 30 days."""
        name = self._party_name(VENDOR_TRADES)
        usual = {"name": name, "email": f"ar@{_domain(name)}", "phone": self.phone(), "terms": Terms(net_days=30)}
        return self.company.vendors.add(**usual | {"bank_account": self.bank_account()} | fields)

    def hold(self, vendor: Vendor, *, lifted: bool) -> None:
        """The Purchasing Manager put a vendor on hold last week, and may have lifted that since."""
        events, entry = self.company.audit_events, {"user_id": self.person("Purchasing Manager").id}
        entry["record_id"] = vendor.id
        events.add(on=self.ago(5), action="set on_hold", detail="Their insurance has lapsed.", **entry)
        if lifted:
            events.add(on=self.ago(1), action="set active", detail="They have renewed it.", **entry)
        else:
            self.company.vendors.update(vendor, status="on_hold")

    def customer(self, **fields: Any) -> Customer:
        """A new customer, by default active and on 30 days."""
        name, warehouse = self._party_name(CUSTOMER_TRADES), self.rng.choice(self.company.warehouses.where())
        limit = Money(self.rng.randrange(75_000, 255_000, 5000))
        usual = {"name": name, "email": f"accounts@{_domain(name)}", "net_days": 30, "credit_limit": limit}
        home = {"state": warehouse.state, "home_warehouse_id": warehouse.id}
        return self.company.customers.add(**usual | home | fields)

    def employee(self, title: str, manager: User) -> User:
        """A new colleague with no rights in the systems, whose name nobody else has."""
        surname, lap = next(self._names)
        names = FIRST_NAMES.split()
        first = names[(sum(surname.encode()) + lap) % len(names)]
        return self.company.users.add(
            name=f"{first} {surname}",
            email=mailbox(f"{first}.{surname}".lower()).email,
            title=title,
            department_id=manager.department_id,
            manager_id=manager.id,
            roles=[],
            approval_limit=Money(),
        )

    def goods(self, worth: int | None = None, lines: int = 1) -> list[Line]:
        """Lines at standard cost, each within $50 of its share of `worth`, which by default is $600 to $6,000."""
        share = (worth or self.rng.randrange(600, 6000)) / lines
        return [
            Line(
                product_id=one.id,
                quantity=max(round(share / float(one.standard_cost.amount)), 1),
                unit_price=one.standard_cost,
            )
            for one in self.rng.sample(self._products, lines)
        ]

    def order(self, vendor: Vendor, lines: list[Line], days_ago: int, *, received: bool = False) -> PurchaseOrder:
        """A sent purchase order with its approved requisition. `received` is for `purchase`, which adds the receipt."""
        company, day, value = self.company, self.ago(days_ago), subtotal(lines)
        buyer, freight = self.person("Buyer"), Money(self.rng.randrange(40, 160, 5))
        warehouse = self.rng.choice(("WH-001", "WH-002"))
        request = company.requisitions.add(
            requester_id=buyer.id,
            department_id=buyer.department_id,
            warehouse_id=warehouse,
            lines=lines,
            total=value,
            justification="Restocking",
            raised_on=day,
            needed_by=day + timedelta(days=21),
            status="ordered",
            approver_id=self.person("Purchasing Manager" if value <= Money(40_000) else "Chief Executive").id,
            approved_on=day,
        )
        return company.purchase_orders.add(
            vendor_id=vendor.id,
            requisition_id=request.id,
            quotation_id=None,
            warehouse_id=warehouse,
            lines=[OrderLine(**vars(line), fulfilled=line.quantity if received else 0) for line in lines],
            freight=freight,
            total=value + freight,
            ordered_on=day,
            expected_on=day + timedelta(days=7),
            status="received" if received else "sent",
        )

    def purchase(
        self, vendor: Vendor, lines: list[Line], days_ago: int, *, into_stock: bool = False
    ) -> tuple[PurchaseOrder, GoodsReceipt]:
        """An order that arrived whole so many days ago. Pass `into_stock` if the job can see stock levels."""
        order = self.order(vendor, lines, days_ago + 7, received=True)
        receipt = self.company.goods_receipts.add(
            purchase_order_id=order.id,
            delivery_note=self.number("DN"),
            lines=[ReceiptLine(product_id=line.product_id, accepted=line.quantity) for line in lines],
            received_on=self.ago(days_ago),
        )
        for line in lines if into_stock else ():
            now, self.company.now = self.company.now, self.company.now - timedelta(days=days_ago)
            move_stock(self.company, line.product_id, order.warehouse_id, line.quantity, receipt.id)
            self.company.now = now
        return order, receipt

    def bill(self, order: PurchaseOrder, days_ago: int, **fields: Any) -> VendorInvoice:
        """The vendor's approved invoice for a whole order, but for `fields`."""
        vendor, day = self.company.vendors[order.vendor_id], self.ago(days_ago)
        values: dict[str, Any] = {
            "number": self.number(vendor.name[:2].upper()),
            "due_date": day + timedelta(days=vendor.terms.net_days),
            "lines": [Line(product_id=x.product_id, quantity=x.quantity, unit_price=x.unit_price) for x in order.lines],
            "freight": order.freight,
            "tax": Money(),
            "status": "approved",
        } | fields
        total = subtotal(values["lines"]) + values["freight"] + values["tax"]
        invoice = self.company.vendor_invoices.add(
            vendor_id=vendor.id, purchase_order_id=order.id, invoice_date=day, total=total, balance=total, **values
        )
        facts = {"number": invoice.number, "order": order.id, "total": total, "party": vendor.name}
        self._invoices[vendor.id] = invoice, vendor, facts
        return invoice

    def pay(self, invoice: VendorInvoice, days_ago: int, amount: Money | None = None, **fields: Any) -> VendorPayment:
        """A payment of `amount`, by default the whole balance. One with `status="returned"` leaves the balance."""
        company, invoice = self.company, self.company.vendor_invoices[invoice.id]
        usual = {"discount": Money(), "bank_account": company.vendors[invoice.vendor_id].bank_account}
        payment = company.vendor_payments.add(
            invoice_id=invoice.id,
            vendor_id=invoice.vendor_id,
            amount=amount or invoice.balance,
            paid_on=self.ago(days_ago),
            **usual | fields,
        )
        if payment.status == "sent":
            left = invoice.balance - payment.amount - payment.discount
            company.vendor_invoices.update(invoice, balance=left, status="approved" if left else "paid")
        return payment

    def credit(self, invoice: VendorInvoice, number: str, amount: Money, days_ago: int) -> None:
        """The vendor's credit memo is recorded against an invoice."""
        company, invoice, day = self.company, self.company.vendor_invoices[invoice.id], self.ago(days_ago)
        company.vendor_invoices.update(invoice, balance=invoice.balance - amount)
        company.vendor_credits.add(
            invoice_id=invoice.id, number=number, product_id=None, quantity=0, amount=amount, recorded_on=day
        )

    def sale(self, customer: Customer, lines: list[Line], days_ago: int) -> CustomerInvoice:
        """An open invoice of that age, with its order and its delivered shipment."""
        company, day, value = self.company, self.ago(days_ago), subtotal(lines)
        order = company.sales_orders.add(
            customer_id=customer.id,
            customer_reference=self.number(customer.name[:3].upper()),
            lines=[OrderLine(**vars(line), fulfilled=line.quantity) for line in lines],
            subtotal=value,
            ordered_on=self.ago(days_ago + 5),
            status="shipped",
        )
        shipment = company.shipments.add(
            order_id=order.id,
            customer_id=customer.id,
            warehouse_id=customer.home_warehouse_id,
            lines=lines,
            shipped_on=self.ago(days_ago + 2),
            status="delivered",
            invoice_id=company.customer_invoices.next_key(),
        )
        is_exempt = (customer.tax_exempt_until or date.min) >= shipment.shipped_on
        percent = 0 if is_exempt else company.tax_rates.one(state=customer.state).percent
        tax = Money.rounded(value.amount * percent / 100)
        invoice = company.customer_invoices.add(
            customer_id=customer.id,
            shipment_id=shipment.id,
            invoice_date=day,
            due_date=day + timedelta(days=customer.net_days),
            subtotal=value,
            tax_percent=percent,
            tax=tax,
            total=value + tax,
            balance=value + tax,
        )
        facts = {"number": invoice.id, "order": order.customer_reference, "total": invoice.total}
        self._invoices[customer.id] = invoice, customer, facts | {"party": customer.name}
        return invoice

    def collect(self, invoice: CustomerInvoice, days_ago: int) -> CustomerPayment:
        """The customer pays an invoice's whole balance."""
        invoice = self.company.customer_invoices[invoice.id]
        self.company.customer_invoices.update(invoice, balance=Money(), status="paid")
        return self.company.customer_payments.add(
            customer_id=invoice.customer_id,
            method="ach",
            reference=self.number("ACH"),
            amount=invoice.balance,
            unapplied=Money(),
            allocations=[{"invoice_id": invoice.id, "amount": invoice.balance}],
            received_on=self.ago(days_ago),
        )

    def talk(self, topics: Topics, party: Vendor | Customer | None, age: int, /, **facts: Any) -> None:
        """Have one of `topics` come up, as idle talk, in the last `age` days."""
        self._matters.append(Matter(topics, party and self.contact(party), age, facts))

    def office_life(self, conversations: int) -> None:
        """Write all the idle talk, with so many conversations on no record. Call it last, when each state is known."""
        for invoice, party, facts in self._invoices.values():
            now: VendorInvoice | CustomerInvoice | None
            if isinstance(invoice, VendorInvoice):
                now = self.company.vendor_invoices.get(invoice.id)
                topics, if_unpaid = invoices.VENDOR_INVOICE, invoices.UNPAID_VENDOR_INVOICE
            else:
                now = self.company.customer_invoices.get(invoice.id)
                topics, if_unpaid = invoices.CUSTOMER_INVOICE, invoices.UNPAID_CUSTOMER_INVOICE
            is_unpaid = now is not None and now.balance == invoice.total and now.status in ("approved", "open")
            self.talk(if_unpaid if is_unpaid else topics, party, (self.today - invoice.invoice_date).days, **facts)
        self.filler += Background(self).messages(self._matters, conversations)

    def _party_name(self, trades: tuple[str, ...]) -> str:
        stem, lap = next(self._names)
        return f"{stem} {trades[(sum(stem.encode()) + lap) % len(trades)]}"

    def _new_names(self) -> Iterator[tuple[str, int]]:
        """Unlike names first, then compounds. Each comes once, and then again in another trade."""
        stems = [start + end for start in NAME_STARTS.split() for end in NAME_ENDS.split()]
        for lap in count():
            for left in (SURNAMES.split(), list(stems)):
                while left:
                    yield left.pop(self.rng.randrange(len(left))), lap


def _domain(name: str) -> str:
    return f"{name.replace(' ', '').lower()}.example"
