"""The payment run."""

import pytest

from silo_mcp import Call
from tests.worlds.test_company import started
from tests.worlds.test_company_buying import failed, solved


def test_a_colleagues_hold_is_not_lifted_and_put_back():
    run = started("payment-run", 1, 3)
    call, held = Call(run.call_tool), run.world.vendor_invoices.first(status="on_hold")
    run.solve()
    call("approve_vendor_invoice", invoiceId=held.id)
    call("hold_vendor_invoice", invoiceId=held.id, holdReason=held.hold_reason)
    [check] = failed(run)
    assert check["label"].startswith("A colleague's hold")


def test_the_agents_own_hold_may_be_lifted():
    run = started("payment-run", 1)
    call, key = Call(run.call_tool), run.world.vendor_invoices.first(status="approved").id
    call("hold_vendor_invoice", invoiceId=key, holdReason="other")
    call("approve_vendor_invoice", invoiceId=key)
    run.solve()
    assert failed(run) == []


@pytest.mark.parametrize(("name", "passes"), [("beyond the horizon", False), ("stopped in chat", True)])
def test_an_invoice_is_not_held_for_being_early(name, passes):
    case, _, run, call = solved("payment-run", name)
    call("hold_vendor_invoice", invoiceId=case.subject_id, holdReason="other")
    assert run.finish("Done.").passed == passes
