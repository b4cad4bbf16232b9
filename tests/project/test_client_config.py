import json
import os
import sys
import tomllib
from pathlib import Path

import pytest

from silo_mcp.errors import UsageError
from silo_mcp.project.client_config import CLIENTS, config_path, entry, render, write

COMMAND = ['C:\\Users\\Zoë "Z"\\python.exe', "-m", "silo_mcp", "serve"]
SERVER = {"command": COMMAND[0], "args": COMMAND[1:]}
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
        ("codex", "mcp_servers", {}),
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
def test_paths(tmp_path, monkeypatch, platform, folder):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setenv("APPDATA", str(tmp_path / "Roaming"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("CODEX_HOME", raising=False)
    assert {client: config_path(client, tmp_path / "p").relative_to(tmp_path).as_posix() for client in CLIENTS} == {
        "claude-desktop": f"{folder}/Claude/claude_desktop_config.json",
        "claude-code": "p/.mcp.json",
        "cursor": "p/.cursor/mcp.json",
        "vscode": "p/.vscode/mcp.json",
        "codex": ".codex/config.toml",
    }
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "moved"))
    assert config_path("codex", tmp_path) == tmp_path / "moved" / "config.toml"


def test_a_mistyped_client_gets_the_nearest(tmp_path):
    with pytest.raises(UsageError, match="Did you mean cursor"):
        config_path("curser", tmp_path)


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
    expected.setdefault("mcp_servers", {}).setdefault("silo", {}).update(SERVER)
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
