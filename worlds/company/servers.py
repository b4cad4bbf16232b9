"""The office's servers, and the ERP's tools as the systems that the departments use."""

from silo_mcp import Server, office_servers
from worlds.erp.tools import (
    billing,
    budgets,
    collecting,
    company,
    customers,
    expenses,
    products,
    purchase_orders,
    receiving,
    reports,
    requisitions,
    sales_orders,
    shipping,
    sourcing,
    vendor_invoices,
    vendor_payments,
    vendors,
    warehouses,
)

MAIL, CHAT, DOCS, DIRECTORY, CALCULATOR, CLOCK = office_servers()

RECORDS = Server("records", company.list_departments, company.add_note, company.list_notes, company.list_audit_events)
PAYABLES = Server("payables", vendors, vendor_invoices, vendor_payments)
PURCHASING = Server("purchasing", requisitions, sourcing, purchase_orders, budgets)
WAREHOUSE = Server("warehouse", products, receiving, warehouses)
SALES = Server("sales", sales_orders, shipping)
BILLING = Server("billing", customers, billing, collecting)
EXPENSES = Server("expenses", expenses)
REPORTS = Server("reports", reports)
