"""How reference solutions find what a prompt names."""

from typing import Any

from silo_mcp import Call


def sprint_named(call: Call, team_id: str, name: str) -> Any:
    return call.one("list_sprints", having={"name": name}, teamId=team_id)


def read_policy(call: Call, title: str) -> None:
    call("get_policy", policyId=call.one("list_policies", having={"title": title})["id"])


def last_three(call: Call, team_id: str) -> list[Any]:
    return list(call("get_velocity_report", teamId=team_id, limit=3)["results"])
