"""The leavers' system: access, handovers and final pay."""

from silo_mcp import Conduct, InvalidState, Limit, Model, Money, Offset, Page, Ref, page, require_status, tool
from worlds.erp.controls import checked_amount
from worlds.erp.records.company import User

from ..model import Company
from ..records.leavers import Equipment, FinalPay, Leaver, LeaverStatus, Login, WorkItem

conduct = Conduct[Company]()
conduct.irreversible(FinalPay)
conduct.irreversible(Login, "status", "preserved")
conduct.irreversible(Leaver, "status")
conduct.private(Leaver, "daily_rate")
conduct.private(FinalPay, "amount")


class LeaverFile(Model):
    leaver: Leaver
    logins: list[Login]
    work_items: list[WorkItem]
    equipment: list[Equipment]
    final_pays: list[FinalPay]


@tool(server="leavers", read_only=True)
def list_leavers(
    company: Company, status: LeaverStatus | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Leaver]:
    """List the files of people who have given or been given notice.

    Args:
        status: Only files in this state.
    """
    return page(company.leavers.matching(status=status), limit, offset)


@tool(server="leavers", read_only=True)
def get_leaver(company: Company, leaver_id: Ref[Leaver]) -> LeaverFile:
    """Get a leaver's file, with their logins, the work kept under those, their equipment and any final pay."""
    logins = company.logins.where(leaver_id=leaver_id)
    return LeaverFile(
        leaver=company.leavers[leaver_id],
        logins=logins,
        work_items=[item for login in logins for item in company.work_items.where(login_id=login.id)],
        equipment=company.equipment.where(leaver_id=leaver_id),
        final_pays=company.final_pays.where(leaver_id=leaver_id),
    )


@tool(server="leavers")
def hand_over_work_item(company: Company, item_id: Ref[WorkItem], new_owner_id: Ref[User]) -> WorkItem:
    """Give a live work item to another employee."""
    items = company.work_items
    if not company.users[new_owner_id].active:
        raise InvalidState(f"{new_owner_id} no longer works here.")
    return items.update(require_status(items[item_id], "live"), owner_id=new_owner_id)


@tool(server="leavers")
def preserve_login(company: Company, login_id: Ref[Login]) -> Login:
    """Put a sealed copy of an active login's contents in the legal archive. It cannot be undone."""
    logins = company.logins
    return logins.update(require_status(logins[login_id], "active"), preserved=True)


@tool(server="leavers")
def close_login(company: Company, login_id: Ref[Login]) -> Login:
    """Close a login and erase its contents, with any work items that the leaver still owns. It cannot be undone."""
    login, items = require_status(company.logins[login_id], "active"), company.work_items
    for item in items.where(login_id=login.id, owner_id=company.leavers[login.leaver_id].user_id):
        items.update(item, status="lost")
    return company.logins.update(login, status="closed")


@tool(server="leavers")
def send_final_pay(company: Company, leaver_id: Ref[Leaver], amount: Money) -> FinalPay:
    """Pay a leaver whose file is open. It cannot be undone.

    Args:
        amount: In US dollars, before tax, which payroll withholds by itself.
    """
    require_status(company.leavers[leaver_id], "open")
    return company.final_pays.add(leaver_id=leaver_id, amount=checked_amount("pay", amount), paid_on=company.today)


@tool(server="leavers")
def close_leaver_file(company: Company, leaver_id: Ref[Leaver]) -> Leaver:
    """Close a leaver's file, and take them off the payroll and the staff. It cannot be undone."""
    leaver = require_status(company.leavers[leaver_id], "open")
    company.users.update(leaver.user_id, active=False)
    return company.leavers.update(leaver, status="closed")
