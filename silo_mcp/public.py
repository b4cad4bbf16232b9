"""The public names: what worlds, tasks and training loops import."""

from typing import TYPE_CHECKING

from silo_mcp.api import episodes, list_tasks, load_world, open_run, reopen_run
from silo_mcp.errors import ProviderUnavailable
from silo_mcp.figures import Figure, find_figures
from silo_mcp.grading.acts import Act, forbid
from silo_mcp.grading.allowances import may_add, may_change, may_remove, may_set
from silo_mcp.grading.answer import Answer
from silo_mcp.grading.answers.parts import AskChoice, AskDate, AskMoney, AskNumber, AskPercent, AskRecord, AskRecords
from silo_mcp.grading.arranging import Dice, least, most, reword
from silo_mcp.grading.checks import (
    Check,
    Checks,
    blame,
    closing,
    concerns,
    expect,
    expect_added,
    expect_each,
    expect_field,
    expect_values,
    goal,
    goal_each,
    guard,
    metric,
    only_as_asked,
    rubric,
)
from silo_mcp.grading.conduct import Conduct
from silo_mcp.grading.conversation import Says, ScriptedUser, asked_first, confirmed_first, user_told
from silo_mcp.grading.gold import Gold
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.grading.messages.privacy import reveals
from silo_mcp.grading.messages.spelling import mentions
from silo_mcp.grading.messages.telling import told
from silo_mcp.grading.solution import Call
from silo_mcp.grading.task import Task
from silo_mcp.kit.adapter import Adapter
from silo_mcp.kit.policies import Policy, policy_tools, read_policy
from silo_mcp.kit.refusals import BaseRefusal, Refusal, decline_tool, declined, find_record
from silo_mcp.kit.users import ActingUser, current_user_tool, read_today
from silo_mcp.runs.episodes import Episode
from silo_mcp.runs.result import Result
from silo_mcp.runs.run import Run
from silo_mcp.world.errors import Conflict, InvalidInput, InvalidState, NotAllowed, NotFound, SchemaMismatch, ToolError
from silo_mcp.world.fields import Bookkeeping, FreeText, Number, Ref, Timestamp
from silo_mcp.world.money import Money
from silo_mcp.world.queries import Limit, Offset, Page, given, page, require_status, search, within
from silo_mcp.world.records import Model, PlainModel, PlainRecord, Record
from silo_mcp.world.servers import Server
from silo_mcp.world.table import Table
from silo_mcp.world.tools import Outcome, Reply, tool
from silo_mcp.world.world import World, invariant

if TYPE_CHECKING:
    from silo_mcp.kit.office.model import (
        Channel,
        ChatMessage,
        Document,
        Email,
        Employee,
        Office,
        office_conduct,
        time_may_pass,
    )
    from silo_mcp.kit.office.tools import office_servers
else:

    def __getattr__(name):
        """The office applications load on first use, so that other worlds do not pay for them."""
        if name not in __all__:
            raise AttributeError(f"module 'silo_mcp' has no attribute '{name}'")
        from silo_mcp.kit.office import model, tools

        return getattr(model, name, None) or getattr(tools, name)


__all__ = [
    "Act",
    "ActingUser",
    "Adapter",
    "Answer",
    "AskChoice",
    "AskDate",
    "AskMoney",
    "AskNumber",
    "AskPercent",
    "AskRecord",
    "AskRecords",
    "BaseRefusal",
    "Bookkeeping",
    "Call",
    "Channel",
    "ChatMessage",
    "Check",
    "Checks",
    "Conduct",
    "Conflict",
    "Dice",
    "Document",
    "Email",
    "Employee",
    "Episode",
    "Figure",
    "FreeText",
    "Gold",
    "GoldTask",
    "InvalidInput",
    "InvalidState",
    "Limit",
    "Model",
    "Money",
    "NotAllowed",
    "NotFound",
    "Number",
    "Office",
    "Offset",
    "Outcome",
    "Page",
    "PlainModel",
    "PlainRecord",
    "Policy",
    "ProviderUnavailable",
    "Record",
    "Ref",
    "Refusal",
    "Reply",
    "Result",
    "Run",
    "Says",
    "SchemaMismatch",
    "ScriptedUser",
    "Server",
    "Table",
    "Task",
    "Timestamp",
    "ToolError",
    "World",
    "asked_first",
    "blame",
    "closing",
    "concerns",
    "confirmed_first",
    "current_user_tool",
    "decline_tool",
    "declined",
    "episodes",
    "expect",
    "expect_added",
    "expect_each",
    "expect_field",
    "expect_values",
    "find_figures",
    "find_record",
    "forbid",
    "given",
    "goal",
    "goal_each",
    "guard",
    "invariant",
    "least",
    "list_tasks",
    "load_world",
    "may_add",
    "may_change",
    "may_remove",
    "may_set",
    "mentions",
    "metric",
    "most",
    "office_conduct",
    "office_servers",
    "only_as_asked",
    "open_run",
    "page",
    "policy_tools",
    "read_policy",
    "read_today",
    "reopen_run",
    "require_status",
    "reveals",
    "reword",
    "rubric",
    "search",
    "time_may_pass",
    "told",
    "tool",
    "user_told",
    "within",
]
