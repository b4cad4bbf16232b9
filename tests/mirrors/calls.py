"""The calls on which the mirrors are compared with the real servers: chosen ones, then seeded random ones."""

from random import Random


def entity(name, kind="person", *observations):
    return {"name": name, "entityType": kind, "observations": list(observations)}


def relation(source, target, kind="knows"):
    return {"from": source, "to": target, "relationType": kind}


def memory_calls():
    twins = [entity("Ada", "person", "likes té", "x", "x") | {"age": 3}, entity("Bo"), entity("Bo", "twin")]
    yield "create_entities", {"entities": twins, "unknown": 1}
    yield "create_entities", {"entities": [{"name": 1}, 3]}
    yield "open_nodes", {"names": '["Ada"]'}
    for arguments in ({}, {"query": 1}, {"query": None}, {"query": "TÉ"}, {"query": ""}):
        yield "search_nodes", arguments
    yield "forget_all", {}
    rng, names, words = Random(1), ["Ada", "Bo", "Cy", "Di", "Alder Mills"], ["x", "y", "Prefers email", 'a "b"\n']

    def some(make):
        return [make() for _ in range(rng.randrange(4))]

    def name():
        return rng.choice(names)

    def texts():
        return some(lambda: rng.choice(words))

    arguments_of = {
        "create_entities": lambda: {"entities": some(lambda: entity(name(), "firm", *texts()))},
        "create_relations": lambda: {"relations": some(lambda: relation(name(), name()))},
        "add_observations": lambda: {"observations": some(lambda: {"entityName": name(), "contents": texts()})},
        "delete_entities": lambda: {"entityNames": [name()]},
        "delete_observations": lambda: {"deletions": some(lambda: {"entityName": name(), "observations": texts()})},
        "delete_relations": lambda: {"relations": some(lambda: relation(name(), name()))},
        "read_graph": dict,
        "search_nodes": lambda: {"query": rng.choice([*names, *words, "FIRM"])},
        "open_nodes": lambda: {"names": some(name)},
    }
    for tool in rng.choices(list(arguments_of), k=200):
        yield tool, arguments_of[tool]()


def file_calls():
    yield "create_directory", {"path": "a/b"}
    files = {"a/n.txt": "one\ntwo\n  three\nfour\n", "Z.md": "é" * 900, ".h.txt": "", "p.png": "x"}
    for path, content in files.items():
        yield "write_file", {"path": path, "content": content, "encoding": "utf-8"}
    for count in (0, 2, 2.0, 9, -1, "1", None, True):
        yield "read_text_file", {"path": "a/n.txt", "head": count}
        yield "read_file", {"path": "a/n.txt", "tail": count}
    yield "read_text_file", {"path": "a/n.txt", "head": 1, "tail": 1}
    yield "read_multiple_files", {"paths": []}
    yield "list_directory_with_sizes", {"path": ".", "sortBy": "age"}
    yield "list_directory", {"path": ".."}
    yield "list_allowed_directories", {}
    for old, new in (("three \n four", "3\n4"), ("none", ""), ("one", "one"), ("four\n", "four"), ("two", "2\n$&")):
        yield "edit_file", {"path": "a/n.txt", "edits": [{"oldText": old, "newText": new}], "dryRun": old != "two"}
    for source, destination in (("a", "a/b/d"), ("a", "no/a"), ("a", "c"), ("c/n.txt", "n.txt"), ("c", "a")):
        yield "move_file", {"source": source, "destination": destination}
    rng = Random(2)
    paths = [*files, ".", "a", "a/b", "a/b/../c", "c", "c/n.txt", "n.txt", "inbox", "inbox/scan-1.txt", "Z.md/x"]
    patterns = ["*.txt", "**/*.txt", "**", "b", "a/*", "a/b", "*.MD", "scan-?.txt"]

    def path():
        return rng.choice(paths)

    def place():
        return {"path": path()}

    def excluded():
        return {"path": rng.choice([".", path()]), "excludePatterns": rng.sample(patterns, rng.randrange(2))}

    arguments_of = {
        **dict.fromkeys(("read_text_file", "read_media_file", "list_directory", "get_file_info"), place),
        "create_directory": place,
        "read_multiple_files": lambda: {"paths": [path(), path()]},
        "write_file": lambda: {"path": rng.choice(list(files)), "content": rng.choice(list(files.values()))},
        "edit_file": lambda: place() | {"edits": [{"oldText": rng.choice(["two", "Signed"]), "newText": "Void"}]},
        "list_directory_with_sizes": lambda: place() | {"sortBy": "name"},
        "directory_tree": excluded,
        "move_file": lambda: {"source": rng.choice([one for one in paths if one != "."]), "destination": path()},
        "search_files": lambda: excluded() | {"pattern": rng.choice(patterns)},
    }
    yield "list_directory_with_sizes", {"path": "inbox", "sortBy": "size"}
    for tool in rng.choices(list(arguments_of), k=300):
        yield tool, arguments_of[tool]()
