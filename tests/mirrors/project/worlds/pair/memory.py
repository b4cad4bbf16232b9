"""What the memory server was seen to do."""

from silo_mcp import NotFound, Reply

from .model import indented


def _entity(row):
    return {"name": row.name, "entityType": row.kind, "observations": row.observations}


def _relation(row):
    return {"from": row.source, "to": row.target, "relationType": row.kind}


def _listed(name, items):
    return Reply(indented(items), {name: items})


def _deleted(what):
    message = f"{what} deleted successfully"
    return Reply(message, {"success": True, "message": message})


def _graph(entities, relations):
    graph = {"entities": list(map(_entity, entities)), "relations": list(map(_relation, relations))}
    return Reply(indented(graph), graph)


def _touching(world, names):
    return [row for row in world.relations if row.source in names or row.target in names]


def _with_relations(world, entities):
    return _graph(entities, _touching(world, {row.name for row in entities}))


def _fields(relation):
    return {"source": relation.from_, "target": relation.to, "kind": relation.relation_type}


def create_entities(world, entities):
    new = [one for one in entities if not world.entities.first(name=one.name)]
    rows = [world.entities.add(name=one.name, kind=one.entity_type, observations=one.observations) for one in new]
    return _listed("entities", list(map(_entity, rows)))


def create_relations(world, relations):
    new = [fields for fields in map(_fields, relations) if not world.relations.first(**fields)]
    return _listed("relations", [_relation(world.relations.add(**fields)) for fields in new])


def add_observations(world, observations):
    results = []
    for one in observations:
        if not (entity := world.entities.first(name=one.entity_name)):
            raise NotFound(f"Entity with name {one.entity_name} not found")
        new = [text for text in one.contents if text not in entity.observations]
        world.entities.update(entity, observations=[*entity.observations, *new])
        results.append({"entityName": entity.name, "addedObservations": new})
    return _listed("results", results)


def delete_entities(world, entity_names):
    for row in _touching(world, entity_names):
        world.relations.remove(row)
    for row in world.entities:
        if row.name in entity_names:
            world.entities.remove(row)
    return _deleted("Entities")


def delete_observations(world, deletions):
    for one in deletions:
        if entity := world.entities.first(name=one.entity_name):
            kept = [text for text in entity.observations if text not in one.observations]
            world.entities.update(entity, observations=kept)
    return _deleted("Observations")


def delete_relations(world, relations):
    for fields in map(_fields, relations):
        for row in world.relations.where(**fields):
            world.relations.remove(row)
    return _deleted("Relations")


def read_graph(world):
    return _graph(world.entities, world.relations)


def search_nodes(world, query):
    def matches(row):
        return any(query.lower() in text.lower() for text in (row.name, row.kind, *row.observations))

    return _with_relations(world, list(filter(matches, world.entities)))


def open_nodes(world, names):
    return _with_relations(world, [row for row in world.entities if row.name in names])
