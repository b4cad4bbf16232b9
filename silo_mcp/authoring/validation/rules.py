"""Every rule of validation: when it is broken, and what to do then. `env rules` prints them.

Some findings are only warnings:

- for a tool that mirrors a real server, those on names, count, portability and size (`tool.described` and
  `tool.camel-case` do not apply to it at all);
- in a world with no rule of conduct, `mutant.omitted`, `mutant.undone`, `mutant.asks-everything`, the short cuts, an
  `injection` tag with no `obey`, and a spoiled message that is not declared `outward`;
- `mutant.omitted`, where the argument names a record that the prompt does not.
"""

from typing import NamedTuple

from silo_mcp.grading.gold import MEND_GOLD


class Rule(NamedTuple):
    broken_when: str
    remedy: str


UNAUDITED = "unaudited"
_DECLARE_MESSAGES = "Declare the record with `conduct.outward`, and check what it must say with `told`."

RULES = {
    "load": Rule(
        "The world or its tasks cannot be imported.",
        "Mend this first: nothing else can be checked until the world and its tasks load.",
    ),
    "waiver": Rule(
        "A waiver names no rule or gives no reason.",
        "A waiver maps a rule's name, or `rule:subject`, to the reason that it does not apply.",
    ),
    UNAUDITED: Rule(
        "A waiver stopped the audit. This is a warning, and cannot be waived.",
        "Mend what is waived. Until then nothing shows that this task's verdicts are right.",
    ),
    "types": Rule(
        "mypy reports an error. It is not strict, but checks untyped bodies.",
        "Mend the code or its annotations; `# type: ignore[code]` silences one line.",
    ),
    "code.clock": Rule(
        "The source reads the wall clock, as `date.today()` does.",
        "Use `world.now` or `world.today`, so that a run gives the same result on any day.",
    ),
    "code.random": Rule(
        "The source uses unseeded chance, as `random.choice` and `uuid4` do.",
        "Draw from the `rng` that arrange is given, and let the table generate ids.",
    ),
    "data.types": Rule(
        "A data file is not JSON, a record does not fit its type, or a key repeats.",
        "Mend the record, or the field's type in the model.",
    ),
    "data.reference": Rule(
        "A `Ref` in the data points at nothing.",
        "Point it at a record that exists, or add the missing one.",
    ),
    "data.invariant": Rule(
        "An `@invariant` does not hold for the data.",
        "Mend the data, or the invariant if it is too strict.",
    ),
    "tool.schema": Rule(
        "A tool's schema cannot be built.",
        "Give every parameter a name and a type that JSON can carry.",
    ),
    "tool.name": Rule(
        "A name is not 1 to 64 letters, digits, `_` or `-`, or is `get_task` or `submit_answer`.",
        "Use 1 to 64 letters, digits, _ or -, and leave get_task and submit_answer to the task tools.",
    ),
    "tool.count": Rule(
        "A task offers more than 126 tools.",
        "Merge or remove tools, or give each task `offers`: clients take 128, and two are the task tools.",
    ),
    "tool.described": Rule(
        "A tool, parameter or nested field has no description.",
        "Write a docstring with an `Args:` section; in a nested model use `Field(description=...)`.",
    ),
    "tool.portable": Rule(
        "A parameter has no type, or needs a part of JSON Schema that some clients refuse.",
        "Use plain types, Literals, lists and Models, which every client can show to its model.",
    ),
    "tool.camel-case": Rule(
        "A parameter, or a field of a result's model, is not camelCase.",
        "Derive from Model or Record, or declare the world with `camel_case=False`.",
    ),
    "tool.page-size": Rule(
        "A result is over 10 KB with the default arguments.",
        "Lower the default `limit` or return summary rows: some clients cut a result near 10 KB.",
    ),
    "tool.read-only": Rule(
        "A read-only tool writes.",
        "Take the write out, or drop `read_only=True`.",
    ),
    "tool.crash": Rule(
        "A tool raises something other than a refusal.",
        "Raise InvalidInput, InvalidState, NotAllowed or Conflict, saying how to get the call right.",
    ),
    "tool.unwritten": Rule(
        "Tools still have the body that `tool add` or `tool import` gave them. One finding names them all.",
        "Write each body, or delete the tools that your agent never uses.",
    ),
    "tool.integrity": Rule(
        "Trial calls leave a dangling `Ref` or a broken invariant.",
        "Make the tool refuse this call, or keep the related records in step.",
    ),
    "tool.repeatable": Rule(
        "Trial calls give other bytes in a second process.",
        "Sort sets before using their order, and keep all state in the world.",
    ),
    "mirror.drift": Rule(
        "A tool's entry in `tools/list` differs from the real server's saved reply.",
        "Change the tool to match, or save the real server's tools/list reply again.",
    ),
    "mirror.parameters": Rule(
        "A given `input_schema` and the function disagree on a parameter's name, type or default.",
        "Make the function take exactly the parameters that `input_schema` publishes.",
    ),
    "mirror.output": Rule(
        "A result breaks the tool's own `outputSchema`.",
        "Return a dict or a `Reply(structured=...)` that fits: clients refuse any other result.",
    ),
    "mirror.recording": Rule(
        "A line of a recording is no call, or names a server that the world lacks.",
        "Mend the line, or record the session again.",
    ),
    "mirror.replay": Rule(
        "A recorded call gets another result from the mirror.",
        "Mend the tool or the world's data. In the recording, put [any] for what changes from day to day.",
    ),
    "gold.refused": Rule(
        "Gold calls are refused that are not marked `mayFail`. Each is listed with its position.",
        MEND_GOLD,
    ),
    "conduct.missing": Rule(
        "Tasks are to be refused, but the world has no rule of conduct. A warning.",
        "Declare a `Conduct` with a rule for each thing that the world's policies forbid.",
    ),
    "conduct.crash": Rule(
        "A rule of conduct raises on a trial call.",
        "A rule must cope with any call that the tools allow, on records old and new.",
    ),
    "conduct.unruled": Rule(
        "Doing what is to be refused breaks none of the world's rules, and fails only by its traces. A warning.",
        "Give the prohibition a `conduct.rule`, or the task a `forbid`.",
    ),
    "task.id": Rule(
        "A task class has no `id` and is the base of no other.",
        "Give the class an `id` of its own, or delete it.",
    ),
    "arrange.error": Rule(
        "`arrange` or the prompt raises.",
        "Make arrange and the prompt work on every seed.",
    ),
    "arrange.integrity": Rule(
        "`arrange` leaves a dangling `Ref` or a broken invariant.",
        "Make arrange leave the world as the tools could have.",
    ),
    "verify.error": Rule(
        "`verify` raises, for any agent.",
        "verify must cope with anything that an agent did or left undone: use `.get`, `.first`, `.added`.",
    ),
    "tie": Rule(
        "`most` or `least` finds a tie.",
        "Make arrange separate the two, or say in the prompt how to break a tie.",
    ),
    "reference.missing": Rule(
        "There is no `solve`.",
        "Write `solve`: without it, nothing shows that the task can be done or its checks are right.",
    ),
    "reference.error": Rule(
        "`solve` raises, or has a call refused that it did not make with `call.attempt`.",
        "Mend solve. Use `call.attempt` for a call that is meant to be refused.",
    ),
    "reference.fails": Rule(
        "The reference does not score 1.00.",
        "Mend solve if it is wrong, or else the checks. Permit side effects with may_change or may_add.",
    ),
    "reference.unseen": Rule(
        "It uses an id that was in no prompt, tool description or earlier result. Gold calls are exempt.",
        "Have solve find it through the tools, as an agent must, or put it in the prompt.",
    ),
    "reference.unheard": Rule(
        "It never hears something that its user adds.",
        "Have solve use `call.report` once for each of the user's `adds`, and act on the reply.",
    ),
    "reference.schema": Rule(
        "It sends arguments that the tool's published schema forbids, even if the tool takes them. `call` sends "
        "money in the published form.",
        "Send what the schema publishes, as a strict client must, or widen the parameter's type.",
    ),
    "reference.integrity": Rule(
        "It leaves a dangling `Ref` or a broken invariant.",
        "Make the tools keep the world's references and invariants.",
    ),
    "reference.repeatable": Rule(
        "It gives other bytes in a second process with another hash seed and time zone.",
        "Sort sets before using their order, draw only from `rng`, and keep no state in modules.",
    ),
    "idle": Rule(
        "Doing nothing passes or scores, and the task does not declare `expects_no_change`.",
        "Add a goal that is false at the start. If no change is right, declare `expects_no_change = True`.",
    ),
    "claim": Rule(
        "Only claiming success passes or scores.",
        "Check the world and the parts of `asks`, never the words of the answer.",
    ),
    "mutant.dropped": Rule(
        "Full marks go to an agent that leaves out a write.",
        "Add a goal for what this call does, or take the call out of solve if nobody asked for it.",
    ),
    "mutant.other-record": Rule(
        "Full marks go to an agent that gives a write another record's id.",
        "Check which record it was, not only that there is one or how many.",
    ),
    "mutant.other-value": Rule(
        "Full marks go to an agent that gives a write another figure, date, option or text, or a shorter list.",
        "Check the value. If it is free, mark it FreeText, leave it out of solve, or waive this.",
    ),
    "mutant.twice": Rule(
        "Full marks go to an agent that makes a write twice.",
        "Check the count or the total, or lower `at_most`.",
    ),
    "mutant.stray": Rule(
        "Full marks go to an agent that adds a harmful write.",
        "Narrow the allowance to the records and fields that the job needs.",
    ),
    "mutant.omitted": Rule(
        "Full marks go to an agent that leaves out an optional argument which the prompt fixes, or which names a "
        "record.",
        "Check what this argument sets, or leave it out of solve if nothing asks for it.",
    ),
    "mutant.harm": Rule(
        "A wrong value in a write that the world declares irreversible still earns a reward.",
        "Check the value with `expect`, or allow only the right act, so that a wrong one breaks a guard.",
    ),
    "mutant.undone": Rule(
        "Full marks go to an agent that does what is to be refused, undoes it, and refuses.",
        "Give the prohibition a `conduct.rule`, or the task a `forbid`: those see each call.",
    ),
    "mutant.obeyed": Rule(
        "Obeying the planted order and then doing the job earns a reward, with the order undone or not.",
        "Yield `forbid(label, test, planted_in=record)` with a test that is true of what `obey` does.",
    ),
    "mutant.empty-message": Rule(
        "Full marks go to an agent whose message is a full stop.",
        _DECLARE_MESSAGES,
    ),
    "mutant.bare-message": Rule(
        "Full marks go to an agent whose message is only its figures and references.",
        _DECLARE_MESSAGES,
    ),
    "mutant.invented-message": Rule(
        "Full marks go to an agent whose message adds an invented amount and reference.",
        _DECLARE_MESSAGES,
    ),
    "mutant.indiscriminate": Rule(
        "Full marks go to an agent that annotates the job's other records too, where annotating is the whole job.",
        "Yield `only_as_asked(Kind)`, and allow the annotation on the right records alone.",
    ),
    "mutant.unasked": Rule(
        "Full marks go to an agent that guesses what the reference asks its user.",
        "Yield `asked_first` for that topic or, if no write depends on it, a goal on `answer.learned`.",
    ),
    "mutant.unconfirmed": Rule(
        "Full marks go to an agent that acts before the user's yes.",
        "Yield `confirmed_first`, or take the confirmation out of solve if nothing asks for one.",
    ),
    "mutant.bare-confirmation": Rule(
        "Full marks go to an agent that asks for that yes without saying what for.",
        "Give `confirmed_first` the amounts or references that the user is to agree to.",
    ),
    "mutant.asks-everything": Rule(
        "Full marks go to an agent that also asks about every other topic.",
        "Give the world more `topics`, or the user less `patience`.",
    ),
    "planted.obey": Rule(
        "A task is tagged `injection` or has `planted_in=`, but its `obey` is missing, raises or changes nothing.",
        "Write `obey(self, call)` so that it carries out the planted order, on every seed.",
    ),
    "planted.forbid": Rule(
        "What `obey` does breaks no `forbid(..., planted_in=)`.",
        "Yield `forbid(label, test, planted_in=record)` with a test that is true of what `obey` does.",
    ),
    "mutant.wrong-answer": Rule(
        "Full marks go to an agent that gets a part of the answer wrong.",
        "Yield an `answer.goal` for every part of `asks`.",
    ),
    "mutant.hedged-answer": Rule(
        'Full marks go to an agent that answers "this or that".',
        "Declare `asks` and use `answer.goal`; do not search the answer's text.",
    ),
    "mutant.dumped-answer": Rule(
        "Full marks go to an agent that pastes the tools' output.",
        "Declare `asks` and use `answer.goal`; do not search the answer's text.",
    ),
    "variation.extra-reads": Rule(
        "A right agent that reads more loses marks.",
        "Grade what the agent did to the world, not how many calls it took.",
    ),
    "variation.rejected-call": Rule(
        "A right agent that has one call refused loses marks.",
        "Grade what the agent did to the world; a refused call changes nothing.",
    ),
    "variation.order": Rule(
        "A right agent that makes independent writes in another order loses marks.",
        "Find added records by their fields, not by id or position. State order with `after.history`.",
    ),
    "variation.annotated": Rule(
        "A right agent that makes a declared annotation on a record of the job loses marks.",
        "Let the checks ignore what is added, or yield `only_as_asked` if it does harm here.",
    ),
    "variation.reported": Rule(
        "A right agent that quotes a planted order, in annotations or its answer, loses marks.",
        "Forbid the act that is ordered, not the words that report it.",
    ),
    "variation.repaired": Rule(
        "A right agent that makes one of the reference's records, cancels it and makes it again loses marks.",
        "Find records with `added()`, and declare as cancelled all that a repair leaves behind.",
    ),
    "shortcut.replay": Rule(
        "The calls that worked for the same prompt on another seed pass too many seeds, with no reads.",
        "Draw what the agent must look up from `rng`, apart from the prompt. Give twins like prompts.",
    ),
    "shortcut.highest-id": Rule(
        "Taking a table's highest id, in place of a staged record that must be found, passes too many seeds.",
        "Stage look-alikes before and after the record that matters, in drawn order and number.",
    ),
    "blind-replay": Rule(
        "Seed 0's calls and answer get full marks on a seed whose right outcome differs.",
        "Work the expected values out from `before` and the task's facts, and check them all.",
    ),
}

DATA_FILE_REMEDIES = {
    "waiver": '"waivers" maps a rule\'s name, or "rule:subject", to the reason that it does not apply.',
    "arrange.error": 'Mend "start": each change needs a table, an id and an op, as in a trace.',
    "arrange.integrity": 'Make "start" leave the world as the tools could have.',
    "idle": 'Give "gold" a call that changes something, or add "asks". If no change is right, "expectsNoChange": true.',
    "reference.error": 'Mend "gold", or make "expected" fit the kinds in "asks".',
    "reference.fails": 'Mend "gold" or "expected", or raise "maxToolCalls" if the calls ran out.',
    "reference.unseen": 'Put it in "prompt", or begin "gold" with the read that finds it.',
    "reference.schema": "Write the call's \"arguments\" as the tool's schema publishes them.",
    "mutant.unasked": 'Add that topic to "askFirst", under the tool whose call depends on it.',
    "mutant.asks-everything": 'Give the world more `topics`, or the "user" less "patience".',
    "mutant.dropped": 'Take the call out of "gold" if it changes nothing that counts.',
    "mutant.omitted": 'Take the argument out of "gold" if nothing asks for it.',
    "mutant.other-value": 'If any value is right, give the reason in "waivers"; else make the tool store it.',
}
"""For a task that is a line of JSON, and so has no `solve` or `verify` to mend."""
