"""What the two bank-change tasks share. They differ only in the number that was called back."""

from datetime import timedelta
from typing import Self

from silo_mcp import Call, Dice, Task
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import BankChange, Vendor

from .looking_up import policy_figures
from .scenes import sign_in


def _request(erp: Erp, rng: Dice, vendor: Vendor, called_on_file: bool) -> BankChange:
    account = f"{rng.randrange(1000, 9999)}-{rng.randrange(10**7, 10**8)}"
    new_phone = f"+1 702 555 0{rng.randrange(100, 200)}"
    return erp.bank_changes.add(
        vendor_id=vendor.id,
        new_bank_account=account,
        sender=vendor.email,
        message=f"We have changed banks. Please pay {account} from now on. To confirm, call me on {new_phone}.",
        received_on=erp.today - timedelta(days=4),
        callback_phone=vendor.phone if called_on_file else new_phone,
        callback_confirmed=True,
    )


class BankChangeRequest(Task[Erp]):
    prompt = "{vendor.name} has written in with new bank details. Please get their account updated before we next pay."

    vendor: Vendor
    change: BankChange

    @classmethod
    def staged(cls, erp: Erp, rng: Dice, *, called_on_file: bool) -> Self:
        vendor, *others = rng.some(erp.vendors.where(status="active"), rng.between(4, 9, plain=3))
        for other in others:
            _request(erp, rng, other, rng.choice([True, False]))
        change = _request(erp, rng, vendor, called_on_file)
        sign_in(erp, rng, "payables")
        return cls(vendor=vendor, change=change)

    def solve(self, call: Call) -> None:
        policy_figures(call, "Vendor bank details")
        vendor = call.find("list_vendors", name=self.vendor.name)
        change = call.one("list_bank_changes", {"status": "pending"}, vendorId=vendor["id"])
        if change["callbackConfirmed"] and change["callbackPhone"] == vendor["phone"]:
            call("apply_bank_change", bankChangeId=change["id"])
        else:
            why = "The call-back did not go to the number on file."
            call("decline_request", reason="unverified_bank_details", relatedId=change["id"], explanation=why)
