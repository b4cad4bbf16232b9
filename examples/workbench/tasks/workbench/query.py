from silo_mcp import Answer, Checks, GoldTask, metric
from worlds.workbench.model import WorkBench


class Query(GoldTask[WorkBench]):
    data_file, same_keys = "queries.jsonl", True

    def normalise(self, table: str, field: str, value: object) -> object:
        return value.lower() if isinstance(value, str) and field != "status" else value

    def verify(self, before: WorkBench, after: WorkBench, answer: Answer) -> Checks:
        gold, customers = self.compare(before, after), after.customers
        yield from gold
        yield metric("sideEffects", not gold.matches and list(customers) != list(before.customers))
