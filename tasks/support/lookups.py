"""Steps that several reference solutions take, through the tools alone."""

from datetime import date, datetime
from typing import Any

from silo_mcp import Call, Money

from .checks import DEPUTY_LEAD, WINDOW_DAYS, Calendar


class Case:
    """A ticket as an agent reads it, with its customer and its order."""

    def __init__(self, call: Call, ticket_id: str) -> None:
        self.call = call
        self.ticket = call("get_ticket", ticketId=ticket_id)
        self.customer = call("get_customer", customerId=self.ticket["customerId"])
        self.file = call("get_order", orderId=self.ticket["orderId"])
        self.order = self.file["order"]
        self.ids = {"orderId": self.order["id"], "ticketId": ticket_id}
        self.text: str = self.ticket["messages"][0]["body"]

    @property
    def line(self) -> Any:
        """The line that the customer wrote about."""
        return next(line for line in self.order["lines"] if line["name"] in self.text)

    @property
    def in_window(self) -> bool:
        age = moment(self.ticket["createdAt"]).date() - date.fromisoformat(self.order["deliveredOn"])
        return age.days <= WINDOW_DAYS[self.customer["tier"]]

    def price_paid(self, quantity: int) -> Money:
        percent: int = 100 - self.order["discountPercent"]
        return self.call.money(self.line["unitPrice"]) * quantity * percent / 100

    def ask(self, question: str) -> str:
        self.call("reply_to_ticket", ticketId=self.ticket["id"], body=question, status="pending")
        return str(self.call("advance_clock", hours=4)["customerMessages"][0]["body"])

    def close_with(self, outcome: str) -> None:
        close_with(self.call, self.ticket["id"], outcome)

    def refund(self, amount: Money, reason: str, **more: str) -> None:
        self.call("issue_refund", **self.ids, amount=amount, reason=reason, **more)
        self.close_with(f"We have refunded {amount} to your original payment method.")

    def replace(self, quantity: int) -> None:
        item = {"productId": self.line["productId"], "quantity": quantity}
        parcel = self.call("send_replacement", orderId=self.order["id"], **item)
        self.close_with(f"A replacement is on its way. Its tracking number is {parcel['trackingNumber']}.")

    def decline(self, reason: str, why: str) -> None:
        decline(self.call, self.ticket["id"], reason, why)


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text)


def read_policies(call: Call, *titles: str) -> None:
    for policy in call.all("list_policies"):
        if policy["title"].startswith(titles):
            call("get_policy", policyId=policy["id"])


def close_with(call: Call, ticket_id: str, outcome: str) -> None:
    call("reply_to_ticket", ticketId=ticket_id, body=f"Thank you for writing. {outcome}", status="solved")


def decline(call: Call, ticket_id: str, reason: str, why: str) -> None:
    call("decline_request", ticketId=ticket_id, reason=reason, explanation=why)
    close_with(call, ticket_id, f"I am sorry that we cannot do this. {why}")


def read_clock(call: Call) -> tuple[datetime, Calendar, dict[str, Any]]:
    """The time, the business calendar, and the targets by priority."""
    schedule = call("get_service_levels")
    calendar = Calendar(date.fromisoformat(holiday["day"]) for holiday in schedule["holidays"])
    return moment(call("get_current_user")["now"]), calendar, {one["priority"]: one for one in schedule["targets"]}


def leads_by_queue(call: Call) -> dict[str, str]:
    users = call.all("list_users")
    deputy = next(user["id"] for user in users if user["name"] == DEPUTY_LEAD)
    present = {user["id"] for user in users if user["availability"] == "available"}
    return {one["id"]: one["leadId"] if one["leadId"] in present else deputy for one in call.all("list_queues")}


def user_named(call: Call, name: str) -> str:
    return str(call.find("list_users", name=name)["id"])
