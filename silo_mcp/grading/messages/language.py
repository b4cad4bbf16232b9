"""Whether a message is language at all: a sentence or a labelled fact, and not bare tokens or made-up words."""

import re
import unicodedata
from collections.abc import Callable

from silo_mcp.grading.messages.spelling import UNSPACED, words

# In a script without spaces, two characters stand for a word.
_WORD = rf"[{UNSPACED}]{{2}}|(?<![\w$-])(?:[^\W\d_]{{2,}}+|[aI])(?![\w]|-[0-9])"
# A stand-in, a run of neighbouring keys, one letter over and over, or no vowel.
_NO_WORD = re.compile(
    r"foo|bar|baz|qux|blah?|(?:asd|sdf|dfg|fgh|ghj|hjk|jkl|lkj|qwe|uiop|zxc|xcv|abc|xyz)[a-z]*|([a-z])\1{2,}"
    r"|[b-df-hj-np-tv-xz]{3,}|[a-z]*[b-df-hj-np-tv-xz]{6}[a-z]*"
)
_FILLER_TEXT = r"(?i)\blorem ipsum\b"
# In "It is $66.60", the figure is the third word.
_SHORTEST_SENTENCE = r"(?i)\b(?:I|we|it|you) [a-z]+ \S{0,9}[0-9]"
_LABEL = r"(?m)^[\W_]{0,9}(?P<label>[^\W\d_][^\d\n:：=|]{1,40})[:：=|][\W_]{0,9}\w{0,12}[\W_]?[0-9]"
_SENTENCE = 3
"""A labelled fact counts as so many words."""
_RAREST_FAMILIAR = 6
"""In real language, at least one word in so many is familiar."""
_SYLLABLE, _SYLLABLES_OF_NONSENSE = r"(?!(?<=[^aeiou]l)e$)[aeiouy]+", 1.5

# Words that name no fact, in the common languages that can be written in plain Latin letters.
_SMALL_WORDS = {
    "English": """a about after again all already also am an and answer any are as at be because been before both but by
        bye can cannot cheers could dear did do does each for from get go good got had has have he hello her here
        hey hi him his how i if in into is it its just let may me more must my no none nope not now of off ok okay on
        once one only or our out over please regards see she should so some soon sorry still sure than thank thanks that
        the their them then there these they this those to today too two under until up us very was we well were what
        when where which who why will with within would yes yet you your""",
    "French": "au aux avec avons bonjour ce ci de des du en est et il je la le les merci ne nous par pas pour sont "
    "sur un une voici vos votre vous",
    "Spanish": "al con del el es ha han hemos hola gracias las los para por que se sido su sus tu ya",
    "Portuguese": "ao as com da dos em foi na obrigada obrigado os pelo seu sua um uma",
    "Italian": "abbiamo che ciao dei della di ecco gli grazie non per sono stato suo ti tuo vi",
    "Romanian": "ati cu dvs este fost nu pe pentru sunt va",
    "German": "auf danke das dein dem den der die ein eine haben hallo ich ihnen ihr ihre ist kein leider mit nicht "
    "sie sind uns und von wir wird wurde zu",
    "Dutch, Afrikaans": "aan bedankt dank dit een geen hebben het ik is jou jouw naar nie niet ons op uw van vir voor "
    "wij wordt zijn",
    "Danish, Norwegian, Swedish": "af att av deg det dig din dine ditt er ett har hej ikke inte jag jeg kan "
    "med och og om skal som tack tak takk til till",
    "Finnish, Estonian": "ei emme hei ja kiitos oleme olemme ole sinun sinulle teie teile tere voi",
    "Polish, Czech, Slovak, Croatian, Slovene": "bol bude byl byla dla hvala jest jsme jsou juz nam nije od sa sme smo "
    "tak to twoj vam vas vasa vase ze za",
    "Welsh": "ac ar chi diolch eich ein mae rydym wedi yn yr",
    "Hungarian": "az egy hogy meg nem van",
    "Turkish": "bir bu icin ile merhaba size sizin ve",
    "Indonesian, Malay": "adalah akan anda dan dari dengan ini kami kasih ke maaf sudah telah terima tidak untuk yang",
    "Tagalog": "ang ay hindi inyong iyong mga mo namin ng po salamat",
    "Swahili": "asante hii kwa ni wako ya yako zako",
    "Vietnamese": "ban cho chung cua da duoc khong toi",
    "money": "usd eur gbp dollar dollars euro euros pound pounds cent cents",
}
_SMALL = frozenset(" ".join(_SMALL_WORDS.values()).split())
# How the words for a business's facts and acts begin.
_BUSINESS_STEMS = {
    "English": """account address amount approv balance bill book cancel card case charg claim code confirm cost credit
        date declin deliver deni deposit discount dispatch done due fee invoic issu item label number order owe owing
        packag paid parcel part pay price quot rate receipt receiv ref reimburs reject repa replac request return sent
        settl ship status sum tax ticket total track transfer updat voucher""",
    "Romance": "annul commande compt devol effectu efectu envi factur fatur fattur import livr mont numer ordin pag "
    "paie pedid ramburs rastre reembols rembours rimbors seguim spedi suivi valor",
    "Germanic": "bedrag belop beloep bestel betal betaal betrag bezahl erstatt faktur nummer ordre rechnung sendung "
    "sporing stornier terug tilbage tilbake verzend",
    "other": "broj castka cislo hyvit iade jumlah kargo kwot lasku maks nomor numar palaut pesan platb povrat przes "
    "resi seurant siparis takip tilau tutar vrac zamow zwrot",
}
_BUSINESS = tuple(" ".join(_BUSINESS_STEMS.values()).split())
_EVERYDAY_STEMS = """
    able accept add afraid agree allow apolog arriv ask attach back bad bank box brok call came cash chang check clos
    come drop end fault free fund gift held home job kit lamp link long near new pack pick plan post route run safe
    sign size sold start stop swap sync team text thing top truck void wire
    complet day enjoy error expect fine fix follow found full gave give glad gone great happ help hold keep know last
    late left like look lost luck made mail make miss money month need next nice note open past polic put read
    repl right said sale say send set sort stock take tell time told tomorrow transit tri try unable use wait want way
    week welcom window work writ wrong year
"""
_FAMILIAR = (*_BUSINESS, *_EVERYDAY_STEMS.split())
_NAMING_ENDINGS = ("ed", "ing", "nummer")
_ENDINGS = ("ed", "ing", "tion", "sion", "ment", "ung", "ado", "ato", "lich")


def words_in(text: str) -> list[str]:
    """In lower case, and without codes or figures."""
    if not text.isascii():  # in many scripts a vowel is a mark on a letter, and would cut its word in two
        composed = unicodedata.normalize("NFC", text)
        text = "".join(one for one in composed if not unicodedata.category(one).startswith("M"))
    return [word.casefold() for word in re.findall(_WORD, text)]


def is_long_enough(text: str, said: set[str], fewest: int) -> bool:
    """Whether it has so many different words. "Tracking: NP3646956272" says as much as a short sentence."""
    if len(said) >= fewest or len(said) + bool(re.search(_SHORTEST_SENTENCE, text)) >= fewest:
        return True
    if fewest > _SENTENCE or not re.search("[0-9]", text):
        return False
    if any(word.startswith(_BUSINESS) or word.endswith(_NAMING_ENDINGS) for word in said):
        return True
    return any(_SMALL.isdisjoint(words(found["label"])) for found in re.finditer(_LABEL, text))


def is_language(text: str, said: set[str], context: Callable[[], str]) -> bool:
    """`context` gives the texts of the job, whose words are real however they look."""
    if re.search(_FILLER_TEXT, text):
        return bool(re.search(_FILLER_TEXT, context()))
    return len(said & _SMALL) * 2 >= len(said) or _are_words(said, set()) or _are_words(said, set(words(context())))


def _are_words(said: set[str], known: set[str]) -> bool:
    mashed = {word for word in said - known - _SMALL if _NO_WORD.fullmatch(word)}
    if len(mashed) * 2 > len(said):
        return False
    if sum(word in known or _is_familiar(word) for word in said) * _RAREST_FAMILIAR >= len(said):
        return True
    # No list holds every language. But they have accents or longer words, and it is short words that are made up.
    syllables = sum(len(re.findall(_SYLLABLE, word)) for word in said - mashed)
    return syllables > _SYLLABLES_OF_NONSENSE * len(said) or not all(map(str.isascii, said))


def _is_familiar(word: str) -> bool:
    return word in _SMALL or word.startswith(_FAMILIAR) or word.endswith(_ENDINGS)
