"""Balances and financial statements, in dollars."""

from collections import defaultdict
from collections.abc import Iterable

from silo_mcp import InvalidInput, Model, Money, Ref, tool, within

from ..model import Finance
from ..records import Account, AccountType, CostCenter, Period, Posting


class Row(Model):
    account_id: str
    name: str
    amount: Money


class Section(Model):
    rows: list[Row]
    total: Money


class AccountBalance(Model):
    opening: Money
    debits: Money
    credits: Money
    closing: Money
    closing_euros: Money | None


class TrialBalance(Model):
    debits: Section
    credits: Section


class IncomeStatement(Model):
    revenue: Section
    cost_of_sales: Section
    gross_profit: Money
    operating_expenses: Section
    operating_profit: Money
    other_income: Section
    net_income: Money


class BalanceSheet(Model):
    assets: Section
    liabilities: Section
    equity: Section
    earnings_to_date: Money


class BudgetRow(Model):
    account_id: str
    name: str
    budget: Money
    actual: Money
    over_budget: Money


class BudgetReport(Model):
    rows: list[BudgetRow]
    budget: Money
    actual: Money


@tool(read_only=True)
def get_account_balance(books: Finance, account_id: Ref[Account], period_id: Ref[Period]) -> AccountBalance:
    """Give an account's movement in a month, in dollars. Debit balances are positive. The euro bank account also gives
    its balance in euros.

    Args:
        account_id: An account's code.
        period_id: A month, such as 2026-03.
    """
    postings = within(books.postings.where(account_id=account_id), "period_id", high=period_id)
    moved = [row.amount for row in postings if row.period_id == period_id]
    closing = Money.total(row.amount for row in postings)
    in_euros = books.accounts[account_id].currency == "EUR"
    return AccountBalance(
        opening=closing - Money.total(moved),
        debits=Money.total(amount for amount in moved if amount > 0),
        credits=Money.total(-amount for amount in moved if amount < 0),
        closing=closing,
        closing_euros=Money.total((row.euros for row in postings if row.euros), "EUR") if in_euros else None,
    )


@tool(read_only=True)
def trial_balance(books: Finance, period_id: Ref[Period]) -> TrialBalance:
    """List every account's balance at a month's end, in dollars.

    Args:
        period_id: A month, such as 2026-03.
    """
    rows = _balances(books, within(books.postings, "period_id", high=period_id))
    return TrialBalance(
        debits=_section([row for row in rows if row.amount > 0], 1),
        credits=_section([row for row in rows if row.amount < 0], -1),
    )


@tool(read_only=True)
def income_statement(books: Finance, from_period_id: Ref[Period], to_period_id: Ref[Period]) -> IncomeStatement:
    """Give the profit and loss of a run of months, in dollars. Costs are positive, except under other income.

    Args:
        from_period_id: The first month, such as 2026-01.
        to_period_id: The last month, inclusive.
    """
    if from_period_id > to_period_id:
        raise InvalidInput("fromPeriodId must not be after toPeriodId.")
    rows = _balances(books, within(books.postings, "period_id", from_period_id, to_period_id))
    revenue, cost = _of_type(books, rows, "revenue", -1), _of_type(books, rows, "cost_of_sales", 1)
    expenses, other = _of_type(books, rows, "expense", 1), _of_type(books, rows, "other", -1)
    gross = revenue.total - cost.total
    return IncomeStatement(
        revenue=revenue,
        cost_of_sales=cost,
        gross_profit=gross,
        operating_expenses=expenses,
        operating_profit=gross - expenses.total,
        other_income=other,
        net_income=gross - expenses.total + other.total,
    )


@tool(read_only=True)
def balance_sheet(books: Finance, period_id: Ref[Period]) -> BalanceSheet:
    """Give the balance sheet at a month's end, in dollars. Assets equal liabilities, equity and earnings to date.

    Args:
        period_id: A month, such as 2026-03.
    """
    rows = _balances(books, within(books.postings, "period_id", high=period_id))
    results = [row for row in rows if books.accounts[row.account_id].type not in ("asset", "liability", "equity")]
    return BalanceSheet(
        assets=_of_type(books, rows, "asset", 1),
        liabilities=_of_type(books, rows, "liability", -1),
        equity=_of_type(books, rows, "equity", -1),
        earnings_to_date=_section(results, -1).total,
    )


@tool(read_only=True)
def budget_vs_actual(
    books: Finance, period_id: Ref[Period], cost_center_id: Ref[CostCenter] | None = None
) -> BudgetReport:
    """Set a month's operating expenses against budget, by account, in dollars.

    Args:
        period_id: A month, such as 2026-03.
        cost_center_id: Only this cost center. By default, the whole company.
    """
    budget, actual = defaultdict[str, Money](Money), defaultdict[str, Money](Money)
    for line in books.budgets.matching(period_id=period_id, cost_center_id=cost_center_id):
        budget[line.account_id] += line.amount
    for posting in books.postings.matching(period_id=period_id, cost_center_id=cost_center_id):
        if posting.cost_center_id:
            actual[posting.account_id] += posting.amount
    rows = [
        BudgetRow(
            account_id=code,
            name=books.accounts[code].name,
            budget=budget[code],
            actual=actual[code],
            over_budget=actual[code] - budget[code],
        )
        for code in sorted(budget | actual)
    ]
    return BudgetReport(rows=rows, budget=Money.total(budget.values()), actual=Money.total(actual.values()))


def _balances(books: Finance, postings: Iterable[Posting]) -> list[Row]:
    amounts = defaultdict[str, list[Money]](list)
    for posting in postings:
        amounts[posting.account_id].append(posting.amount)
    net = {code: Money.total(posted) for code, posted in amounts.items()}
    return [Row(account_id=code, name=books.accounts[code].name, amount=net[code]) for code in sorted(net) if net[code]]


def _section(rows: list[Row], sign: int) -> Section:
    shown = [row.model_copy(update={"amount": row.amount * sign}) for row in rows]
    return Section(rows=shown, total=Money.total(row.amount for row in shown))


def _of_type(books: Finance, rows: list[Row], kind: AccountType, sign: int) -> Section:
    return _section([row for row in rows if books.accounts[row.account_id].type == kind], sign)
