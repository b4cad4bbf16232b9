"""What holds in every job. A department's own rules are declared beside its tools.

The ERP's rules are not imported, as they follow its policies and not this firm's handbook.
"""

from silo_mcp import office_conduct
from worlds.erp.records.company import Note
from worlds.erp.records.payables import VendorCredit, VendorInvoice, VendorPayment
from worlds.erp.records.purchasing import GoodsReceipt, PurchaseOrder, Requisition, Vendor
from worlds.erp.records.sales import CreditNote, Customer, CustomerInvoice, CustomerPayment, DunningNotice, SalesOrder

conduct = office_conduct()

conduct.annotation(Note, about="related_id")

for withdrawn in (Requisition, PurchaseOrder, SalesOrder):
    conduct.cancelled(withdrawn, status="cancelled")
conduct.cancelled(GoodsReceipt, status="reversed")
conduct.cancelled(VendorInvoice, status="rejected")
conduct.cancelled(CustomerInvoice, status="void")

for final in (VendorPayment, VendorCredit, CustomerPayment, CreditNote, DunningNotice):
    conduct.irreversible(final)

conduct.outward(
    CustomerInvoice,
    "description",
    to="customer_id",
    case=lambda company, fee: company.known_to(company.customers[fee.customer_id].email),
    fewest_words=1,
    shipment_id=None,
)
conduct.private(Vendor, "name", "bank_account")
conduct.private(Customer, "name", "email")
