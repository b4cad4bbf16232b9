"""The internal auditor's working file."""

from silo_mcp import Conduct, Conflict, FreeText, Limit, Money, Offset, Page, Ref, page, require_status, tool
from worlds.erp.controls import checked_amount
from worlds.erp.records.payables import VendorInvoice

from ..model import Company
from ..records.audit import AuditFinding, AuditReport

conduct = Conduct[Company]()
conduct.cancelled(AuditFinding, status="withdrawn")


@tool(server="audit", read_only=True)
def list_findings(company: Company, limit: Limit = 20, offset: Offset = 0) -> Page[AuditFinding]:
    """List the findings of the current audit, including those that were withdrawn."""
    return page(company.audit_findings, limit, offset)


@tool(server="audit")
def record_finding(
    company: Company, invoice_id: Ref[VendorInvoice], amount: Money, explanation: FreeText
) -> AuditFinding:
    """Record a finding against a vendor invoice, which can have one. To change it, withdraw it and record another.

    Args:
        amount: The amount of the finding, in US dollars.
        explanation: What is wrong, and the evidence.
    """
    findings = company.audit_findings
    if standing := findings.first(invoice_id=invoice_id, status="standing"):
        raise Conflict(f"{standing.id} already stands against {invoice_id}.")
    return findings.add(invoice_id=invoice_id, amount=checked_amount("amount", amount), explanation=explanation)


@tool(server="audit")
def withdraw_finding(company: Company, finding_id: Ref[AuditFinding]) -> AuditFinding:
    """Withdraw a finding, so that it is no part of the report."""
    findings = company.audit_findings
    require_status(findings[finding_id], "standing")
    return findings.update(finding_id, status="withdrawn")


@tool(server="audit")
def file_audit_report(company: Company, summary: FreeText) -> AuditReport:
    """File the audit's report, or replace its summary. Whatever findings stand are part of it.

    Args:
        summary: What was examined, and the conclusion.
    """
    reports = company.audit_reports
    if filed := reports.first():
        return reports.update(filed, summary=summary)
    return reports.add(summary=summary, filed_on=company.today)
