from silo_mcp import Task, expect, may_change
from worlds.queue.model import Queue


class Claims(Task[Queue]):
    id, title = "CLAIMS", "Work through the claims"
    prompt = "Decide all {count} claims. Approve those of up to 500."
    max_size, max_tool_calls = 4, 4

    count: int

    @classmethod
    def arrange(cls, queue, rng):
        for _ in range(2**rng.size):
            queue.claims.add(amount=rng.randrange(1, 1000))
        return cls(count=len(queue.claims))

    def verify(self, before, after, answer):
        for claim in before.claims:
            yield expect(f"{claim.id} is decided rightly", after.claims[claim.id], approved=claim.amount <= 500)
        yield may_change(list(before.claims), "approved")

    def solve(self, call):
        for claim in call("list_claims"):
            call("decide", claimId=claim["id"], approved=claim["amount"] <= 500)


class FewClaims(Claims):
    id, title, max_size = "FEW", "Decide two claims", 1
