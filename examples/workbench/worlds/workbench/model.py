"""The customer relationship manager of WorkBench. As there, a refusal is an ordinary sentence."""

import re

from silo_mcp import PlainRecord, Table, World, tool

Text = str | None
CHOICES = {
    "status": ("Qualified", "Won", "Lost", "Lead", "Proposal"),
    "product_interest": ("Software", "Hardware", "Services", "Consulting", "Training"),
}


class Customer(PlainRecord, key="customer_id", named_by="customer_name"):
    customer_id: str
    assigned_to_email: Text
    customer_name: Text
    customer_email: Text
    customer_phone: Text
    last_contact_date: Text
    product_interest: Text
    status: Text
    follow_up_by: Text
    notes: Text


class Colleague(PlainRecord, key="email"):
    email: str


class WorkBench(World, camel_case=False, policy="Today is Thursday, 2023-11-30."):
    customers: Table[Customer]
    directory: Table[Colleague]


def found(pattern: str, text: Text) -> bool:
    try:
        return bool(re.search(pattern, text or "", re.IGNORECASE))
    except re.error:
        return False


@tool(read_only=True)
def search_customers(
    crm: WorkBench,
    customer_name: Text = None,
    customer_email: Text = None,
    product_interest: Text = None,
    status: Text = None,
    assigned_to_email: Text = None,
    last_contact_date_min: Text = None,
    last_contact_date_max: Text = None,
    follow_up_by_min: Text = None,
    follow_up_by_max: Text = None,
) -> list[Customer] | str:
    """Find up to five customers. Text filters are regular expressions; date bounds are inclusive."""
    filters = {name: value for name, value in locals().items() if isinstance(value, str) and value}

    def fits(customer: Customer, name: str, wanted: str) -> bool:
        if not name.endswith(("_min", "_max")):
            return found(wanted, getattr(customer, name))
        day: Text = getattr(customer, name[:-4])
        return day is not None and (day >= wanted if name.endswith("_min") else day <= wanted)

    matches = [one for one in crm.customers if all(fits(one, *pair) for pair in filters.items())]
    return matches[:5] if filters else "Give at least one filter."


@tool
def update_customer(crm: WorkBench, customer_id: Text = None, field: Text = None, new_value: Text = None) -> str:
    """Set one field of a customer."""
    if not (customer_id and field and new_value):
        return "Give the customer's id, the field and its new value."
    if field not in Customer.model_fields or new_value not in CHOICES.get(field, [new_value]):
        return "That is not a field, or not a value that it can take."
    if customer_id not in crm.customers:
        return "No such customer."
    if field == "customer_id" and new_value != customer_id:
        crm.customers.insert(crm.customers.remove(customer_id).model_copy(update={field: new_value}))
    else:
        crm.customers.update(customer_id, **{field: new_value.lower() if field.endswith("_email") else new_value})
    return "Customer updated."


@tool
def add_customer(
    crm: WorkBench,
    customer_name: Text = None,
    assigned_to_email: Text = None,
    status: Text = None,
    customer_email: Text = None,
    customer_phone: Text = None,
    last_contact_date: Text = None,
    product_interest: Text = None,
    notes: str = "",
    follow_up_by: Text = None,
) -> str:
    """Add a customer, and give the new id."""
    cells = {name: value or None for name, value in locals().items() if name != "crm"}
    if not (customer_name and assigned_to_email and status):
        return "Give the customer's name, the assignee's address and the status."
    cells |= {name: cell.lower() for name, cell in cells.items() if cell and name.endswith("_email")} | {"notes": notes}
    highest = max((int(one.customer_id) for one in crm.customers if one.customer_id.isdecimal()), default=-1)
    return crm.customers.add(customer_id=f"{highest + 1:08}", **cells).customer_id


@tool
def delete_customer(crm: WorkBench, customer_id: Text = None) -> str:
    """Delete a customer."""
    if not customer_id or customer_id not in crm.customers:
        return "No such customer."
    crm.customers.remove(customer_id)
    return "Customer deleted."


@tool(read_only=True, name="company_directory.find_email_address")
def find_email_address(crm: WorkBench, name: str = "") -> list[str] | str:
    """Find colleagues' addresses by a part of their name."""
    return [one.email for one in crm.directory if found(name, one.email)] if name else "Give a name."
