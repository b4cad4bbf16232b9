"""The ERP's arithmetic and state machines, on a tiny company and against figures worked out independently."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from silo_mcp import Conflict, InvalidInput, InvalidState, Money, NotAllowed
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Line
from worlds.erp.records.purchasing import ReceiptLine, Terms
from worlds.erp.stock import level_of, move_stock
from worlds.erp.tools.billing import accept_return, charge_customer_fee, invoice_shipment
from worlds.erp.tools.budgets import get_budget
from worlds.erp.tools.collecting import apply_customer_payment, record_bounced_payment, record_customer_payment
from worlds.erp.tools.customers import check_credit, create_customer
from worlds.erp.tools.products import create_product
from worlds.erp.tools.purchase_orders import cancel_purchase_order, create_purchase_order, send_purchase_order
from worlds.erp.tools.receiving import receive_goods, reverse_goods_receipt
from worlds.erp.tools.reports import (
    payables_ageing,
    receivables_ageing,
    received_not_invoiced,
    spend_by_vendor,
    stock_valuation,
)
from worlds.erp.tools.requisitions import (
    approve_requisition,
    cancel_requisition,
    create_requisition,
    submit_requisition,
)
from worlds.erp.tools.sales_orders import SaleItem, cancel_sales_order, confirm_sales_order, create_sales_order
from worlds.erp.tools.shipping import reserve_stock, ship_order
from worlds.erp.tools.vendor_invoices import (
    approve_vendor_invoice,
    enter_vendor_invoice,
    match_vendor_invoice,
    reject_vendor_invoice,
)
from worlds.erp.tools.vendor_payments import pay_vendor_invoice, record_returned_vendor_payment, record_vendor_credit
from worlds.erp.tools.vendors import create_vendor
from worlds.erp.tools.warehouses import receive_transfer, send_transfer, write_off_stock

TODAY = date(2026, 3, 16)
BEARING, GLOVES, MAIN, ANNEX, VENDOR, CUSTOMER = "PRD-001", "PRD-002", "WH-001", "WH-002", "VEN-001", "CUS-001"
CLERK, BOSS = "USR-001", "USR-002"


@pytest.fixture
def erp():
    erp = Erp()
    erp.departments.add(name="Operations")
    roles = ["buyer", "warehouse", "payables", "sales", "receivables", "credit"]
    for name, manager, rights, limit in (("Clerk", BOSS, roles, 0), ("Boss", None, [], 5000)):
        erp.users.add(
            name=name,
            email=f"{name}@firm.example",
            title=name,
            department_id="DEPT-001",
            manager_id=manager,
            roles=rights,
            approval_limit=Money(limit),
        )
    erp.budgets.add(department_id="DEPT-001", quarter="2026-Q1", amount=Money(2000))
    erp.warehouses.add(name="Main", state="OH")
    erp.warehouses.add(name="Annex", state="OH")
    erp.tax_rates.add(state="OH", percent="7.25")
    create_product(erp, "B", "Bearing", "bearings", Money("19.99"), Money("12.50"))
    create_product(erp, "G", "Gloves", "safety", Money(10), Money(4), taxable=False)
    create_vendor(erp, "Vendor", "ar@vendor.example", "555 0100", "1-1", Terms(net_days=30))
    create_customer(erp, "Customer", "ap@customer.example", "oh", MAIN)
    for product in (BEARING, GLOVES):
        move_stock(erp, product, MAIN, 200, "opening balance")
    yield erp
    assert not list(erp.broken_invariants())


def bearings(quantity, price="12.50"):
    return [Line(product_id=BEARING, quantity=quantity, unit_price=Money(price))]


def approve(erp, quantity):
    request = submit_requisition(erp, create_requisition(erp, MAIN, bearings(quantity), erp.today, "Stock").id)
    erp.acting_user_id = BOSS
    try:
        return approve_requisition(erp, request.id)
    finally:
        erp.acting_user_id = CLERK


def buy(erp, accepted, damaged=0):
    """Order 100 bearings at $12.50 with $40 freight, and receive some."""
    order = send_purchase_order(erp, create_purchase_order(erp, approve(erp, 100).id, VENDOR, 7, freight=Money(40)).id)
    receive_goods(erp, order.id, "DN1", [ReceiptLine(product_id=BEARING, accepted=accepted, damaged=damaged)])
    return order.id


def confirm(erp, items):
    wanted = [SaleItem(product_id=product, quantity=units) for product, units in items.items()]
    return confirm_sales_order(erp, create_sales_order(erp, CUSTOMER, "PO1", wanted).id).id


def ship(erp, items):
    order = confirm(erp, items)
    for product, units in items.items():
        reserve_stock(erp, order, product, MAIN, units)
    return ship_order(erp, order, MAIN).id


def test_the_match_counts_neither_damaged_units_nor_those_already_billed(erp):
    order = buy(erp, accepted=90, damaged=4)
    first = enter_vendor_invoice(erp, order, "A1", TODAY, bearings(60), Money(25))
    approve_vendor_invoice(erp, first.id)
    reject_vendor_invoice(erp, enter_vendor_invoice(erp, order, "A-1", TODAY, bearings(60)).id, "duplicate")
    second = enter_vendor_invoice(erp, order, "A2", TODAY, bearings(34, "12.90"), Money(25))
    assert (second.total, second.due_date) == (Money("463.60"), date(2026, 4, 15))

    match = match_vendor_invoice(erp, second.id)
    [line] = match.lines
    assert (line.ordered, line.received, line.billed_on_approved_invoices, line.billed) == (100, 90, 60, 34)
    assert line.units_over_received == 4
    # 34 × $0.40, and 0.40 / 12.50.
    assert (line.price_variance, line.price_variance_percent) == (Money("13.60"), Decimal("3.2"))
    assert (match.freight_agreed, match.freight_on_approved_invoices, match.freight_billed) == (40, 25, 25)
    [accrual] = received_not_invoiced(erp).results
    assert (accrual.units, accrual.amount) == (30, 375)


def test_credits_for_units_and_for_price_bring_an_invoice_into_match(erp):
    invoice = enter_vendor_invoice(erp, buy(erp, accepted=90), "A1", TODAY, bearings(100, "13.00")).id
    record_vendor_credit(erp, invoice, "C1", Money(130), BEARING, 10)
    [line] = match_vendor_invoice(erp, invoice).lines
    assert (line.billed, line.units_over_received, line.price_variance, line.price_variance_percent) == (90, 0, 45, 4)
    record_vendor_credit(erp, invoice, "C2", Money(45), BEARING)
    assert match_vendor_invoice(erp, invoice).lines[0].price_variance == 0
    assert erp.vendor_invoices[invoice].balance == 1125


def test_only_an_approved_invoice_is_paid_and_a_returned_payment_reopens_it(erp):
    invoice = enter_vendor_invoice(erp, buy(erp, accepted=100), "A1", TODAY, bearings(100), Money(40)).id
    with pytest.raises(InvalidState, match="entered"):
        pay_vendor_invoice(erp, invoice, Money(1290))
    approve_vendor_invoice(erp, invoice)
    with pytest.raises(InvalidInput, match=r"only \$1,290.00 left"):
        pay_vendor_invoice(erp, invoice, Money(1290), Money(25))
    payment = pay_vendor_invoice(erp, invoice, Money(1265), Money(25))
    assert erp.vendor_invoices[invoice].status == "paid"
    assert spend_by_vendor(erp).results[0].amount == 1265
    record_returned_vendor_payment(erp, payment.id, "Account closed")
    assert (erp.vendor_invoices[invoice].status, erp.vendor_invoices[invoice].balance) == ("approved", 1290)
    assert not spend_by_vendor(erp).results


def test_an_invoice_number_is_taken_once_however_it_is_cased(erp):
    order = buy(erp, accepted=100)
    enter_vendor_invoice(erp, order, "A1", TODAY, bearings(50))
    with pytest.raises(Conflict, match="VIN-001"):
        enter_vendor_invoice(erp, order, " a1 ", TODAY, bearings(50))


def test_reversing_a_receipt_takes_the_stock_back_and_lets_the_order_be_cancelled(erp):
    order = buy(erp, accepted=90, damaged=4)
    assert level_of(erp, BEARING, MAIN).on_hand == 290
    with pytest.raises(InvalidState, match="partially_received"):
        cancel_purchase_order(erp, order, "Not needed")
    reverse_goods_receipt(erp, "GRN-001", "Wrong order")
    cancel_purchase_order(erp, order, "Not needed")
    assert level_of(erp, BEARING, MAIN).on_hand == 200
    assert (erp.requisitions["REQ-001"].status, erp.discrepancies["DSC-001"].status) == ("approved", "resolved")


def test_approval_stops_at_the_limit_but_can_overdraw_the_budget(erp):
    with pytest.raises(NotAllowed, match=r"\$5,012.50 is above"):
        approve(erp, 401)
    request = approve(erp, 400)
    assert get_budget(erp, "BUD-001").remaining == -3000
    cancel_requisition(erp, request.id, "Too much")
    assert get_budget(erp, "BUD-001").remaining == 2000


def test_a_tool_needs_its_role(erp):
    erp.acting_user_id = BOSS
    with pytest.raises(NotAllowed, match="warehouse role"):
        send_transfer(erp, BEARING, MAIN, ANNEX, 1)


@pytest.mark.parametrize(
    ("items", "exempt_until", "tax", "total"),
    [
        ({BEARING: 7, GLOVES: 3}, None, "10.14", "180.07"),  # 7.25% of 139.93 is 10.1449; unit by unit, 10.15
        ({BEARING: 200}, None, "289.86", "4287.86"),  # 7.25% of 3,998 is 289.855, and a half rounds up
        ({BEARING: 7}, TODAY, "0", "139.93"),
        ({BEARING: 7}, date(2026, 3, 15), "10.14", "150.07"),
    ],
)
def test_tax_is_rounded_once_on_taxable_goods_and_exemption_goes_by_the_day_of_shipment(
    erp, items, exempt_until, tax, total
):
    erp.customers.update(CUSTOMER, tax_exempt_until=exempt_until)
    shipment = ship(erp, items)
    erp.advance_clock(timedelta(days=5))
    invoice = invoice_shipment(erp, shipment)
    assert (invoice.tax, invoice.total, invoice.due_date) == (Money(tax), Money(total), date(2026, 4, 20))


def test_returning_everything_one_unit_at_a_time_clears_the_invoice_exactly(erp):
    invoice = invoice_shipment(erp, ship(erp, {BEARING: 7})).id
    credits = [accept_return(erp, invoice, BEARING, 1).amount for _ in range(7)]
    assert (credits[0], Money.total(credits)) == (Money("21.44"), Money("150.07"))
    assert (erp.customer_invoices[invoice].balance, level_of(erp, BEARING, MAIN).on_hand) == (0, 200)


def buckets(report):
    [row] = report.results
    return [row.not_overdue, row.days_1_to_30, row.days_31_to_60, row.days_61_to_90, row.over_90_days, row.total]


# Each amount is a power of two, so a bucket's sum names the invoices in it.
OWED_BY_DAYS_LATE = {-1: 1, 0: 2, 1: 4, 30: 8, 31: 16, 60: 32, 61: 64, 90: 128, 91: 256}


def test_receivables_age_from_the_due_date_net_of_payments(erp):
    now = erp.now
    for late, amount in OWED_BY_DAYS_LATE.items():
        erp.now = now - timedelta(days=30 + late)
        oldest = charge_customer_fee(erp, CUSTOMER, Money(amount), "Fee")
    erp.now = now
    assert buckets(receivables_ageing(erp)) == [3, 12, 48, 192, 256, 511]
    payment = record_customer_payment(erp, CUSTOMER, Money(100), "check", "1")
    apply_customer_payment(erp, payment.id, oldest.id, Money(56))
    assert buckets(receivables_ageing(erp)) == [3, 12, 48, 192, 200, 455]
    record_bounced_payment(erp, payment.id)
    assert buckets(receivables_ageing(erp)) == [3, 12, 48, 192, 256, 511]


def test_payables_age_from_the_due_date_without_rejected_invoices(erp):
    order = buy(erp, accepted=100)
    for late, amount in OWED_BY_DAYS_LATE.items():
        enter_vendor_invoice(erp, order, f"N{amount}", TODAY - timedelta(days=30 + late), bearings(1, amount))
    reject_vendor_invoice(erp, erp.vendor_invoices.one(number="N32").id, "duplicate")
    assert buckets(payables_ageing(erp)) == [3, 12, 16, 192, 256, 479]


def test_exposure_adds_invoices_shipments_and_orders_and_takes_off_unapplied_cash(erp):
    invoice_shipment(erp, ship(erp, {BEARING: 7}))
    ship(erp, {GLOVES: 5})
    confirm(erp, {GLOVES: 30})
    create_sales_order(erp, CUSTOMER, "Draft", [SaleItem(product_id=GLOVES, quantity=99)])
    record_customer_payment(erp, CUSTOMER, Money(20), "wire", "W1")
    assert check_credit(erp, CUSTOMER).exposure == Money("480.07")  # 150.07 + 50 + 300 - 20


def test_reserved_stock_cannot_leave_until_its_order_is_cancelled(erp):
    order = confirm(erp, {BEARING: 150})
    reserve_stock(erp, order, BEARING, MAIN, 150)
    with pytest.raises(InvalidState, match="only 50"):
        write_off_stock(erp, BEARING, MAIN, 51, "Lost")
    cancel_sales_order(erp, order, "Withdrawn")
    transfer = send_transfer(erp, BEARING, MAIN, ANNEX, 200)
    assert level_of(erp, BEARING, ANNEX).on_hand == 0
    receive_transfer(erp, transfer.id)
    assert stock_valuation(erp, ANNEX).results[0].amount == 2500
