"""The catalogue."""

from silo_mcp import Conflict, Limit, Money, Offset, Page, Ref, given, page, search, tool

from ..controls import Name, Query, checked_amount, logged, require_role
from ..model import Erp
from ..records.inventory import Category, Product


@tool(read_only=True)
def list_products(
    erp: Erp, query: Query = None, category: Category | None = None, limit: Limit = 25, offset: Offset = 0
) -> Page[Product]:
    """List products, or find one by name or SKU. Discontinued ones are included.

    Args:
        category: Only products of this kind.
    """
    return page(search(erp.products.matching(category=category), query, "name", "sku"), limit, offset)


@tool(read_only=True)
def get_product(erp: Erp, product_id: Ref[Product]) -> Product:
    """Get one product, with its list price and standard cost for one unit."""
    return erp.products[product_id]


@tool
def create_product(
    erp: Erp, sku: Name, name: Name, category: Category, list_price: Money, standard_cost: Money, taxable: bool = True
) -> Product:
    """Add a product to the catalogue, with no stock. Needs the buyer role.

    Args:
        sku: A unique stock code.
        name: What it is, with its size.
        category: Its kind.
        taxable: Whether sales tax is charged on it.
    """
    require_role(erp, "buyer")
    if existing := erp.products.first(sku=sku):
        raise Conflict(f"{existing.id} already has that SKU.")
    product = erp.products.add(
        sku=sku,
        name=name,
        category=category,
        list_price=checked_amount("list price", list_price),
        standard_cost=checked_amount("standard cost", standard_cost),
        taxable=taxable,
    )
    return logged(erp, "created", product)


@tool
def update_product(
    erp: Erp,
    product_id: Ref[Product],
    list_price: Money | None = None,
    standard_cost: Money | None = None,
    active: bool | None = None,
) -> Product:
    """Reprice or discontinue a product. Existing orders keep their prices. Needs the buyer role.

    Args:
        active: False discontinues it, so that it cannot go on new requisitions or sales orders.
    """
    require_role(erp, "buyer")
    changes = given(list_price=list_price, standard_cost=standard_cost, active=active)
    product = erp.products.update(product_id, **changes)
    checked_amount("list price", product.list_price)
    checked_amount("standard cost", product.standard_cost)
    return logged(erp, "updated", product, ", ".join(changes))
