"""Everyday English words, which a sentence uses without naming anything."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


MONTHS = _words("january february march april may june july august september october november december")

# Never a name by themselves.
GLUE = frozenset(
    _words("""
    a about above according across actually additionally after again against all already also although altogether am
    among an and another any approximately are around as at based be because been before being below besides between
    both but by can cannot certainly clearly could currently d definitely did do does done during each either else etc
    every finally first for from given had has have he hence her here hers him his how however i id ids if in including
    indeed into is it its just likely ll looking m maybe me might more most much must my namely neither no none nor not
    note now of off ok okay on once only or other others otherwise our out over overall per perhaps please possibly
    probably re respectively s same second she should since so some sorry still such sure t than thanks that the their
    them then there therefore these they third this those though through thus to together too under until up us using
    ve very via was we were what when where whether which while who whom whose why with within without would yes yet
    you your
    ag co company corp corporation dr gmbh inc incorporated limited llc llp ltd miss mr mrs ms plc sa
    """)
)

# A name only where nothing else can be meant.
COMMON = GLUE | {
    *MONTHS,
    *_words("""
    account active agent amount annual answer approved average balance bank best big biggest bill billed business call
    cancelled case cash cent change check checked client close closed come contact contract correct cost count credit
    current customer data date day deal department director dollar due duplicate early email employee end entry
    event executive expansion expense final find found full general get good great group high highest hold inactive
    invoice issue item job large largest last late latest lead leader least leave left line list look lost low
    lowest made main make manager match matching meeting member missing month monthly name named need net new next
    number old oldest open opportunities opportunity order overdue owe owed own owned owner paid past pay payment
    pending people percent person pipeline plan price priority product project quarter quota quote rate record
    remaining renewal rep report representative request result revenue review right risk sale see service set show
    small smallest stage stale stalled state status sum summary supplier support system take task team ticket time
    today tool top total unpaid user usd value vendor week weighted well will win winner won work worth year
    zero one two three four five six seven eight nine ten eleven twelve twenty hundred thousand million
    """),
}


def is_common(word: str) -> bool:
    word = word.casefold()
    return word in COMMON or (word.removesuffix("s") in COMMON and word.removesuffix("s") not in GLUE)
