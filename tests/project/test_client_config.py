import json
import os
import sys
import tomllib

import pytest
from typer.testing import CliRunner

from silo_mcp.cli.config import app
from silo_mcp.errors import UsageError
from silo_mcp.project import client_config
from silo_mcp.project.client_config import CLIENTS, Computer, config_paths, entry, out_of_reach, render, write

COMMAND = ['C:\\Users\\Zoë "Z"\\python.exe', "-m", "silo_mcp", "serve"]
SERVER = {"command": COMMAND[0], "args": COMMAND[1:]}
FOR_CODEX = {"default_tools_approval_mode": "approve", "required": True, "startup_timeout_sec": 120}
DESKTOP_FILE = "Claude/claude_desktop_config.json"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and symlinks")


def parse(client, text):
    return (tomllib if client == "codex" else json).loads(text)


def load(client, path):
    return parse(client, path.read_text(encoding="utf-8"))


def saved(folder, content):
    path = folder / "config"
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
    return path


@pytest.mark.parametrize(
    ("client", "key", "extra"),
    [
        ("claude-desktop", "mcpServers", {}),
        ("claude-code", "mcpServers", {"type": "stdio"}),
        ("cursor", "mcpServers", {}),
        ("vscode", "servers", {"type": "stdio"}),
        ("codex", "mcp_servers", FOR_CODEX),
    ],
)
def test_snippet_data_and_new_file_agree(tmp_path, client, key, extra):
    expected = {key: {"silo.crm": SERVER | extra}}
    path = tmp_path / "new" / "config"
    assert write(client, {"silo.crm": COMMAND}, path) is None
    assert entry(client, {"silo.crm": COMMAND}) == expected
    assert parse(client, render(client, {"silo.crm": COMMAND})) == load(client, path) == expected


@pytest.mark.parametrize(
    ("platform", "folder"), [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "Roaming")]
)
def test_paths(tmp_path, platform, folder):
    computer = Computer(platform, tmp_path, {"APPDATA": str(tmp_path / "Roaming")})
    paths = {client: config_paths(client, tmp_path / "p", computer) for client in CLIENTS}
    assert {client: path.relative_to(tmp_path).as_posix() for client, [path] in paths.items()} == {
        "claude-desktop": f"{folder}/Claude/claude_desktop_config.json",
        "claude-code": "p/.mcp.json",
        "cursor": "p/.cursor/mcp.json",
        "vscode": "p/.vscode/mcp.json",
        "codex": ".codex/config.toml",
    }
    moved = Computer(platform, tmp_path, {"CODEX_HOME": str(tmp_path / "moved")})
    assert config_paths("codex", tmp_path, moved) == [tmp_path / "moved" / "config.toml"]


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Runs `config claude-desktop` as on another platform, with `tmp_path` as the home folder."""

    def command(platform, *options):
        monkeypatch.setattr(client_config, "this_computer", lambda: Computer(platform, tmp_path, {}))
        done = CliRunner().invoke(app, ["config", "claude-desktop", "--env", "crm", *map(str, options)])
        assert done.exit_code == 0, done.output
        return done

    return command


def desktop_file(folder, *servers):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / DESKTOP_FILE
    if servers:
        path.parent.mkdir()
        path.write_text(json.dumps({"mcpServers": {name: {"command": name} for name in servers}}), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("in_package", "in_roaming", "expected"),
    [
        (["new"], ["old"], ["new", "silo-crm"]),
        ([], ["old"], ["old", "silo-crm"]),
        ([], [], ["silo-crm"]),
    ],
)
def test_windows_prefers_the_packaged_app_and_loses_no_server(tmp_path, configure, in_package, in_roaming, expected):
    packaged = desktop_file(tmp_path / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming", *in_package)
    roaming = desktop_file(tmp_path / "AppData/Roaming", *in_roaming)
    said = configure("win32", "--write").stdout
    assert list(load("claude-desktop", packaged)["mcpServers"]) == expected
    assert (list(load("claude-desktop", roaming)["mcpServers"]) if roaming.exists() else []) == in_roaming
    assert ("were copied" in said) == ("old" in expected)


def test_windows_takes_the_package_that_is_in_use_or_else_the_roaming_folder(tmp_path, configure):
    roaming = desktop_file(tmp_path / "AppData/Roaming", "old")
    configure("win32", "--write")
    assert list(load("claude-desktop", roaming)["mcpServers"]) == ["old", "silo-crm"]
    desktop_file(tmp_path / "Local/Packages/Claude_a/LocalCache/Roaming")
    used = desktop_file(tmp_path / "Local/Packages/Claude_b/LocalCache/Roaming", "new")
    computer = Computer("win32", tmp_path, {"LOCALAPPDATA": str(tmp_path / "Local")})
    assert config_paths("claude-desktop", tmp_path, computer) == [used, roaming]


def test_a_file_that_cannot_be_taken_over_is_not_hidden(tmp_path):
    broken, new = saved(tmp_path, "{"), tmp_path / "new.json"
    with pytest.raises(UsageError, match="config unchanged: it is not valid JSON"):
        write("claude-desktop", {"silo": COMMAND}, new, broken)
    assert not new.exists()


def test_macos_says_what_the_app_may_not_open(tmp_path, configure):
    runs = tmp_path / "Documents" / "runs"
    done = configure("darwin", "--runs-dir", runs)
    assert f"may not let Claude Desktop open {runs}." in done.stderr
    assert list(json.loads(done.stdout)["mcpServers"]) == ["silo-crm"]
    assert not configure("darwin", "--runs-dir", tmp_path / "Documents-old").stderr
    assert not configure("win32", "--runs-dir", runs).stderr


@posix
def test_macos_guards_a_folder_through_links_and_in_any_case(tmp_path):
    (tmp_path / "Downloads").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "Downloads")
    (tmp_path / "Downloads" / "python").symlink_to(sys.executable)
    guarded = [tmp_path / "link" / "silo", tmp_path / "Downloads" / "python", tmp_path / "desktop"]
    mac = Computer("darwin", tmp_path, {})
    assert out_of_reach("claude-desktop", [*guarded, tmp_path / "code" / "Desktop"], mac) == guarded
    assert out_of_reach("codex", guarded, mac) == []


def test_codex_keeps_the_approval_setting_that_the_user_chose(tmp_path):
    path = saved(tmp_path, '[mcp_servers.silo]\ncommand = "old"\ndefault_tools_approval_mode = "prompt"\n')
    write("codex", {"silo": COMMAND}, path)
    assert load("codex", path)["mcp_servers"]["silo"] == SERVER | FOR_CODEX | {"default_tools_approval_mode": "prompt"}


def test_a_mistyped_client_gets_the_nearest(tmp_path):
    with pytest.raises(UsageError, match="Did you mean cursor"):
        config_paths("curser", tmp_path, Computer("linux", tmp_path, {}))


def test_other_entries_own_settings_and_layout_are_kept(tmp_path):
    config = {"note": "é\ud800", "mcpServers": {"db": {"command": "x"}, "silo": {"command": "old", "env": {"K": "1"}}}}
    original = json.dumps(config, indent="\t").replace("\n", "\r\n").encode("utf-8")
    path = saved(tmp_path, original)
    assert write("cursor", {"silo": COMMAND}, path).read_bytes() == original
    config["mcpServers"]["silo"] |= SERVER
    assert load("cursor", path) == config
    assert path.read_bytes().startswith(b'{\r\n\t"note"')


def test_a_remote_entry_becomes_a_local_one(tmp_path):
    path = saved(tmp_path, '{"mcpServers": {"silo": {"type": "http", "url": "http://127.0.0.1:8000/mcp"}}}')
    write("cursor", {"silo": COMMAND}, path)
    assert load("cursor", path) == {"mcpServers": {"silo": {"type": "stdio", **SERVER}}}


@pytest.mark.parametrize(
    "layout",
    [
        'model = "m"',
        'mcp_servers.db.command = "x"\nmodel = "m"\n',
        '[mcp_servers.db]\ncommand = "x"\n\n[tui]\ntheme = "dark"\n',
        '[mcp_servers.db]\ncommand = "x"\n[tui]\ntheme = "dark"\n[mcp_servers.web]\ncommand = "y"\n',
        '[mcp_servers.silo]\ncommand = "old" # why\n[mcp_servers.silo.env]\nK = "1" # secret\n',
        '[mcp_servers.silo]\ncommand = "old"\n[tui]\ntheme = "dark"\n[mcp_servers.silo.env]\nK = "1"\n',
        '[mcp_servers]\ndb = { command = "x" }\n',
        'mcp_servers = { db = { command = "x" } }\n',
    ],
)
def test_toml_keeps_its_comments_and_other_keys(tmp_path, layout):
    text = f"# mine\n{layout}"
    path = saved(tmp_path, text)
    write("codex", {"silo": COMMAND}, path)
    expected = tomllib.loads(text)
    expected.setdefault("mcp_servers", {}).setdefault("silo", {}).update(SERVER | FOR_CODEX)
    assert load("codex", path) == expected
    for comment in ("# mine", "# why", "# secret"):
        assert (comment in path.read_text(encoding="utf-8")) == (comment in text)


@pytest.mark.parametrize("client", ["cursor", "codex"])
@pytest.mark.parametrize("content", ["", " \r\n", "\ufeff"])
def test_an_empty_file_is_filled(tmp_path, client, content):
    path = saved(tmp_path, content)
    write(client, {"silo": COMMAND}, path)
    assert load(client, path) == entry(client, {"silo": COMMAND})


@pytest.mark.parametrize("client", CLIENTS)
def test_nothing_changes_when_the_entry_is_there(tmp_path, client):
    original = ("\ufeff\n" + render(client, {"silo": COMMAND})).encode("utf-8")
    path = saved(tmp_path, original)
    assert write(client, {"silo": COMMAND}, path) is None
    assert path.read_bytes() == original
    assert list(tmp_path.iterdir()) == [path]


def test_earlier_backups_survive(tmp_path):
    path = saved(tmp_path, "{}")
    backups = [write("cursor", {name: COMMAND}, path) for name in "abc"]
    assert [list(load("cursor", backup).get("mcpServers", {})) for backup in backups] == [[], ["a"], ["a", "b"]]
    assert set(tmp_path.iterdir()) == {path, *backups}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_links_and_permissions_are_kept(tmp_path, mode):
    (tmp_path / "dotfiles").mkdir()
    target, link = saved(tmp_path / "dotfiles", "{}"), tmp_path / "mcp.json"
    target.chmod(mode)
    link.symlink_to(target)
    backup = write("cursor", {"silo": COMMAND}, link)
    assert link.is_symlink()
    assert load("cursor", target) == entry("cursor", {"silo": COMMAND})
    assert target.stat().st_mode & 0o777 == backup.stat().st_mode & 0o777 == mode
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(
    ("client", "content", "cause"),
    [
        ("vscode", '{\n  // mine\n  "servers": {}\n}', "line 2 has a comment"),
        ("cursor", '{\n"a": 1\n"b": 2}', "not valid JSON at line 3"),
        ("cursor", "\n[]", r"top level \(line 2\)"),
        ("cursor", '{\n"mcpServers": []}', r'"mcpServers" \(line 2\) must hold'),
        ("cursor", '{"mcpServers": {\n\n"silo": "x"}}', r'"silo" \(line 3\) must hold'),
        ("cursor", '{"mcpServers": {},\n"mcpServers": {}}', r"twice in one object \(line 1, line 2\)"),
        ("cursor", b'{\n"a": "\xe9"}', "line 2 is not UTF-8"),
        pytest.param("cursor", "[" * 100_000, "nested too deeply", id="deep"),
        ("codex", 'a = 1\nb = "open\n', "not valid TOML.*line 2"),
        ("codex", "a = 1\n[[mcp_servers]]\n", r'"mcp_servers" \(line 2\) must hold'),
    ],
)
def test_a_file_that_cannot_be_merged_is_left_alone(tmp_path, client, content, cause):
    path = saved(tmp_path, content)
    original = path.read_bytes()
    with pytest.raises(UsageError, match=f"{cause}.*paste the snippet"):
        write(client, {"silo": COMMAND}, path)
    assert path.read_bytes() == original
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def disk_full(_descriptor):
        raise OSError("No space left on device")

    path = saved(tmp_path, "{}")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(UsageError, match="No space left"):
        write("cursor", {"silo": COMMAND}, path)
    assert path.read_bytes() == b"{}"
    assert list(tmp_path.iterdir()) == [path]
