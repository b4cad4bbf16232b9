from datetime import date
from decimal import Decimal
from typing import Self

from silo_mcp import Answer, AskMoney, Call, Checks, Dice, Money, Task, read_policy
from worlds.projects.model import Project, Studio

from .staging import client_projects

APRIL_FIRST, APRIL_LAST = date(2026, 4, 1), date(2026, 4, 30)


class MonthlyInvoice(Task[Studio]):
    id, title, difficulty = "TASK-013", "Work out a month's invoice", "medium"
    tags = ("question",)
    prompt = "Finance is raising the April 2026 invoice for {project.name}. How much should it be for?"
    asks = {"amount": AskMoney("the amount")}

    project: Project

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        project = rng.pick(client_projects(studio))
        rise = Money(rng.between(1, 30, plain=0))
        return cls(project=studio.projects.update(project, hourly_rate=project.hourly_rate + rise))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        hours = sum(
            log.hours
            for log in before.time_logs.where(project_id=self.project.id, status="approved", billable=True)
            if APRIL_FIRST <= log.day <= APRIL_LAST and before.items[log.item_id].type != "bug"
        )
        yield answer.goal("The amount is right", amount=self.project.hourly_rate * hours)

    def solve(self, call: Call) -> str:
        read_policy(call, "Billing")
        project = call.find("list_projects", name=self.project.name)
        bugs = {item["id"] for item in call.all("list_work_items", projectId=project["id"], type="bug")}
        logs = call.all(
            "list_time_logs", projectId=project["id"], status="approved", fromDate=APRIL_FIRST, toDate=APRIL_LAST
        )
        hours = sum(Decimal(str(log["hours"])) for log in logs if log["billable"] and log["itemId"] not in bugs)
        return self.answer(amount=call.money(project["hourlyRate"]) * hours)
