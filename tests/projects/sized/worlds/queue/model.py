from silo_mcp import Record, Table, World, tool


class Claim(Record, prefix="CLM"):
    amount: int
    approved: bool | None = None


class Queue(World):
    """A queue of claims."""

    claims: Table[Claim]


@tool(read_only=True)
def list_claims(queue: Queue) -> list[Claim]:
    """List the claims."""
    return list(queue.claims)


@tool
def decide(queue: Queue, claim_id: str, approved: bool) -> Claim:
    """Approve or reject a claim.

    Args:
        claim_id: The claim.
        approved: False rejects it.
    """
    return queue.claims.update(claim_id, approved=approved)
