from importlib.metadata import version

from tests.support import silo


def test_help_begins_with_the_commands_that_a_newcomer_needs():
    commands = [line.split()[0] for line in silo("-h").stdout.partition("Commands:\n")[2].splitlines()]
    assert commands[:3] == ["serve", "run", "config"]
    assert {"regrade", "data"} < set(commands)


def test_the_version_is_the_installed_one():
    assert silo("--version").stdout == f"silo-mcp {version('silo-mcp')}\n"


def test_an_id_typed_without_its_zeros_gets_the_right_hint():
    assert "Did you mean TASK-002?" in silo("task", "show", "task-2", "--env", "crm", status=2).stderr


def test_a_command_typed_without_its_group_is_pointed_there():
    assert "Did you mean 'env validate'?" in silo("validate", "--env", "crm", status=2).stderr
