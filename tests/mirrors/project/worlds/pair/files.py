"""What the filesystem server was seen to do on Linux, with one allowed folder that holds text files and no links."""

import base64
import difflib
import math
import posixpath
import re
from fnmatch import fnmatchcase
from functools import wraps
from urllib.parse import quote

from silo_mcp import NotAllowed, Reply, ToolError

from .model import ROOT, Entry, indented

_REASONS = {
    "ENOENT": "no such file or directory",
    "ENOTDIR": "not a directory",
    "EISDIR": "illegal operation on a directory",
    "EEXIST": "file already exists",
    "EINVAL": "invalid argument",
}
_MEDIA = {".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif", ".mp3": "audio/mpeg", ".wav": "audio/wav"}
_FOLDER_SIZE = 4096


def _as_text(body):
    @wraps(body)
    def reply(*arguments, **named):
        text = body(*arguments, **named)
        return Reply(text, {"content": text})

    return reply


def _full(key):
    return posixpath.normpath(f"{ROOT}/{key}")


def _failure(code, operation, *keys):
    paths = " -> ".join(f"'{_full(key)}'" for key in keys)
    return ToolError(f"{code}: {_REASONS[code]}, {operation} {paths}".rstrip())


def _get(world, key):
    return Entry(path=".") if key == "." else world.entries.get(key)


def _parent(key):
    return posixpath.dirname(key) or "."


def _key(world, path):
    full = posixpath.normpath(posixpath.join(ROOT, path))
    if not f"{full}/".startswith(f"{ROOT}/"):
        raise NotAllowed(f"Access denied - path outside allowed directories: {full} not in {ROOT}")
    key = above = posixpath.relpath(full, ROOT)
    while (above := _parent(above)) != ".":
        if (entry := _get(world, above)) and entry.content is not None:
            raise _failure("ENOTDIR", "realpath", key)
    return key


def _existing(world, path, operation):
    key = _key(world, path)
    if not (entry := _get(world, key)):
        raise _failure("ENOENT", operation, key)
    return entry


def _content(world, path):
    if (content := _existing(world, path, "open").content) is None:
        raise _failure("EISDIR", "read")
    return content


def _children(world, path):
    folder = _existing(world, path, "scandir")
    if folder.content is not None:
        raise _failure("ENOTDIR", "scandir", folder.path)
    return sorted((entry for entry in world.entries if _parent(entry.path) == folder.path), key=_name)


def _name(entry):
    return posixpath.basename(entry.path)


def _label(entry):
    return "[DIR]" if entry.content is None else "[FILE]"


def _size(entry):
    return _FOLDER_SIZE if entry.content is None else len(entry.content.encode())


def _in_units(size):
    if size < 1024:
        return f"{size} B"
    return f"{size / 1024:.2f} KB" if size < 1024**2 else f"{size / 1024**2:.2f} MB"


def _fits(path, pattern):
    def fit(names, parts):
        if not parts or not names:
            return not names and not parts
        if parts[0] == "**":
            return len(parts) == 1 or any(fit(names[skip:], parts[1:]) for skip in range(len(names)))
        return fnmatchcase(names[0], parts[0]) and fit(names[1:], parts[1:])

    return fit(path.split("/"), pattern.split("/"))


@_as_text
def read_text_file(world, path, tail, head):
    _key(world, path)
    if head and tail:
        raise ToolError("Cannot specify both head and tail parameters simultaneously")
    content = _content(world, path)
    if tail:
        return "\n".join(content.split("\n")[-int(tail) :] if tail >= 1 else [])
    if head:
        return "\n".join(content.removesuffix("\n").split("\n")[: max(math.ceil(head), 0)])
    return content


read_file = read_text_file


def read_media_file(world, path):
    data = base64.b64encode(_content(world, path).encode()).decode()
    if kind := _MEDIA.get(posixpath.splitext(path)[1].lower()):
        block = {"type": kind.partition("/")[0], "data": data, "mimeType": kind}
    else:
        uri = f"file://{quote(_full(_key(world, path)))}"
        block = {"type": "resource", "resource": {"uri": uri, "mimeType": "application/octet-stream", "blob": data}}
    return Reply(structured={"content": [block]}, blocks=[block])


@_as_text
def read_multiple_files(world, paths):
    def section(path):
        try:
            return f"{path}:\n{_content(world, path)}\n"
        except ToolError as error:
            return f"{path}: Error - {error.message}"

    return "\n---\n".join(map(section, paths))


@_as_text
def write_file(world, path, content):
    key = _key(world, path)
    if not _get(world, _parent(key)):
        raise _failure("ENOENT", "open", key)
    if not (entry := _get(world, key)):
        world.entries.add(path=key, content=content)
    elif entry.content is None:
        raise _failure("EISDIR", "rename", f"{key}.{'0' * 32}.tmp", key)
    else:
        world.entries.update(entry, content=content)
    return f"Successfully wrote to {path}"


def _edited(content, old, new):
    if old in content:
        return content.replace(old, new, 1)
    lines, wanted = content.split("\n"), [line.strip() for line in old.split("\n")]
    for start in range(len(lines)):
        if [line.strip() for line in lines[start : start + len(wanted)]] == wanted:
            indent = re.match(r"\s*", lines[start])[0]
            return "\n".join([*lines[:start], indent + new.lstrip(" \t"), *lines[start + len(wanted) :]])
    raise ToolError(f"Could not find exact match for edit:\n{old}")


def _diff(path, old, new):
    text = f"Index: {path}\n{'=' * 67}\n--- {path}\toriginal\n+++ {path}\tmodified\n"
    for line in list(difflib.unified_diff(old.splitlines(True), new.splitlines(True), n=4))[2:]:
        if line.startswith("@@"):
            line = re.sub(r"([-+]\d+) ", r"\1,1 ", line)
        text += line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
    return f"```diff\n{text}```\n\n"


@_as_text
def edit_file(world, path, edits, dry_run):
    key = _key(world, path)
    new = old = _content(world, path)
    for edit in edits:
        new = _edited(new, edit.old_text, edit.new_text)
    if not dry_run:
        world.entries.update(key, content=new)
    return _diff(_full(key), old, new)


@_as_text
def create_directory(world, path):
    key = _key(world, path)
    if (entry := _get(world, key)) and entry.content is not None:
        raise _failure("EEXIST", "mkdir", key)
    while not _get(world, key):
        world.entries.add(path=key)
        key = _parent(key)
    return f"Successfully created directory {path}"


@_as_text
def list_directory(world, path):
    return "\n".join(f"{_label(entry)} {_name(entry)}" for entry in _children(world, path))


@_as_text
def list_directory_with_sizes(world, path, sort_by):
    order = (lambda entry: -_size(entry)) if sort_by == "size" else (lambda entry: _name(entry).lower())
    entries = sorted(_children(world, path), key=order)
    sizes = {entry.path: _size(entry) for entry in entries if entry.content is not None}
    lines = [
        f"{_label(entry)} {_name(entry):30} " + (f"{_in_units(_size(entry)):>10}" if entry.path in sizes else "")
        for entry in entries
    ]
    total = f"Total: {len(sizes)} files, {len(entries) - len(sizes)} directories"
    return "\n".join([*lines, "", total, f"Combined size: {_in_units(sum(sizes.values()))}"])


@_as_text
def directory_tree(world, path, exclude_patterns):
    top, given = _key(world, path), exclude_patterns or []
    patterns = [*given, *(f"**/{pattern}" for pattern in given if "*" not in pattern)]

    def node(entry):
        if entry.content is not None:
            return {"name": _name(entry), "type": "file"}
        return {"name": _name(entry), "type": "directory", "children": tree(entry.path)}

    def tree(folder):
        entries = [(entry, posixpath.relpath(_full(entry.path), _full(top))) for entry in _children(world, folder)]
        return [node(entry) for entry, inside in entries if not any(_fits(inside, one) for one in patterns)]

    return indented(tree(top))


@_as_text
def move_file(world, source, destination):
    old, new = _key(world, source), _key(world, destination)
    if _get(world, new):
        raise ToolError(f"Destination already exists: {_full(new)}")
    if not _get(world, old) or not _get(world, _parent(new)):
        raise _failure("ENOENT", "rename", old, new)
    if old == "." or new.startswith(f"{old}/"):
        raise _failure("EINVAL", "rename", old, new)
    for entry in world.entries:
        if f"{entry.path}/".startswith(f"{old}/"):
            world.entries.add(path=new + entry.path.removeprefix(old), content=world.entries.remove(entry).content)
    return f"Successfully moved {source} to {destination}"


@_as_text
def search_files(world, path, pattern, exclude_patterns):
    top = _key(world, path)

    def found(folder):
        for entry in _children(world, folder):
            inside = posixpath.relpath(_full(entry.path), _full(top))
            if any(_fits(inside, one) for one in exclude_patterns or ()):
                continue
            if _fits(inside, pattern):
                yield _full(entry.path)
            if entry.content is None:
                yield from found(entry.path)

    return "\n".join(found(top)) or "No matches found"


@_as_text
def get_file_info(world, path):
    entry = _existing(world, path, "stat")
    is_folder, moment = entry.content is None, f"{world.now:%a %b %d %Y %T} GMT+0000 (Coordinated Universal Time)"
    facts = {"size": _size(entry), "created": moment, "modified": moment, "accessed": moment}
    facts |= {"isDirectory": indented(is_folder), "isFile": indented(not is_folder)}
    facts["permissions"] = 755 if is_folder else 644
    return "\n".join(f"{name}: {value}" for name, value in facts.items())


@_as_text
def list_allowed_directories(world):
    return f"Allowed directories:\n{ROOT}"
