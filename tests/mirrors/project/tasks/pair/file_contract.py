from silo_mcp import ScriptedUser, Task, asked_first, expect, goal, may_add, may_change, may_remove
from worlds.pair.model import Entity, Entry, Pair

NOTE = "Contract filed"


class FileContract(Task[Pair]):
    id, title = "FILE", "File a client's contract, and remember that it is filed"
    prompt = f"""
        Move my client's contract from the folder inbox to the folder that your memory has for that client, as
        contract.txt. Then add the observation "{NOTE}" to the client.
    """
    user = ScriptedUser(knows={"which_client": "It is {client.name}."})

    client: Entity

    @classmethod
    def arrange(cls, world, rng):
        return cls(client=rng.pick(world.entities.where(kind="client")))

    def verify(self, before, after, answer):
        [scan] = [entry for entry in before.entries if self.client.name in (entry.content or "")]
        path = f"{self.client.observations[0].removeprefix('Folder: ')}/contract.txt"
        yield expect("The contract is in the client's folder", after.entries.get(path), content=scan.content)
        yield goal("It has left the inbox", scan not in after.entries)
        noted = [*self.client.observations, NOTE]
        yield expect("The memory says so", after.entities.get(self.client.id), observations=noted)
        yield asked_first("The client is not guessed", answer, "which_client", before=["move_file", "write_file"])
        yield may_add(Entry, path=path)
        yield may_remove(scan)
        yield may_change(self.client, "observations")

    def solve(self, call):
        reply = call.ask("which_client", "Which client do you mean?")
        [client] = [one for one in call("search_nodes", query="client")["entities"] if one["name"] in reply]
        paths = call("search_files", path="inbox", pattern="*")["content"].splitlines()
        [scan] = [path for path in paths if client["name"] in call("read_text_file", path=path)["content"]]
        folder = client["observations"][0].removeprefix("Folder: ")
        call("move_file", source=scan, destination=f"{folder}/contract.txt")
        call("add_observations", observations=[{"entityName": client["name"], "contents": [NOTE]}])
