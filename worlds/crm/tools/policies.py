from silo_mcp import decline_tool, policy_tools

from ..model import Account, Contact, Lead, Opportunity

list_policies, get_policy = policy_tools(
    list_description="List the titles of the company's sales policies. Read one with get_policy.",
    query_description="Words of the title or the text.",
    page_size=50,
)

decline_request = decline_tool(
    {
        "opted_out": "the person has opted out of email",
        "discount_over_ceiling": "the discount is more than anyone may approve",
        "closed_period": "the date is in a quarter whose books are closed",
    },
    about=[Opportunity, Contact, Lead, Account],
    related_description=(
        "The id of the record that you were asked to act on: the deal, or the contact, lead or account."
    ),
    not_found="relatedId must be the id of an existing deal, contact, lead or account, such as OPP-001.",
)
