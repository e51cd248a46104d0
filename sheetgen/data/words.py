"""Headers that say what a column is, as `cells.skeleton` spells them."""

import re
from collections.abc import Sequence

from sheetgen.data.cells import skeleton


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GOLD = _words("gold reference")
ITEM = ("item", "id", "extrait")  # in order of preference

# A known word can name a role or raise a doubt. Its absence proves nothing: the cells decide.
ITEM_LIKE = _words(
    "items itemid extraits excerpt text texte sentence phrase tweet document doc subject sujet"
    " unit unite case cas patient participant target stimulus image question word mot token"
    " name nom index row ligne n no num numero number"
)
COMMENT = _words("comment comments commentaire commentaires remark remarks remarque remarques")
ANNOTATOR = _words(
    "annotator annotateur annotatrice rater coder codeur judge juge worker evaluateur observer"
    " examiner reader reviewer evaluator grader assessor labeler labeller screener expert"
)
LABEL = _words("label etiquette rating annotation category categorie class classe answer reponse")
GOLD_LIKE = GOLD | _words(
    "ref truth groundtruth goldstandard verite consensus majority majorite adjudicated"
    " adjudication expected attendu final finale decision true actual"
    " key status solution verdict resolved"
)
NOT_A_LABEL = COMMENT | _words(
    "notes confidence confiance batch lot fold pli group groupe age duration duree length longueur"
    " total sum somme mean moyenne average median mediane avg"
    " diff difference ecart deviation sd std stdev variance"
)
TRUTH = GOLD | _words("actual true truth groundtruth real realite reel reelle vrai vraie observed")
PREDICTION = _words("pred prediction predictions predicted predit predite")
MODEL = _words(
    "llm model modele gpt chatgpt openai claude anthropic sonnet opus haiku gemini gemma llama"
    " mistral mixtral qwen deepseek grok"
)
COUNT = _words("count counts n freq frequency effectif effectifs nombre weight")
FLAG = _words("accord agreement agree agrees match")
TOTAL = _words("total totals totaux grandtotal totalgeneral sum somme mean average avg moyenne")
STATISTIC = _words(
    "sd std stdev standarddeviation ecarttype variance median mediane min minimum max maximum"
    " kappa alpha agreement accord accuracy exactitude"
)

KNOWN = GOLD | frozenset(ITEM)
ANY_HEADER = (KNOWN | ITEM_LIKE | COMMENT | ANNOTATOR | LABEL) - {"n", "no"}  # more often labels


def tokens(header: str) -> list[str]:
    """The words and numbers of a header: `gold_label2` and `goldLabel 2` have three."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", header)
    return [token.lower() for token in re.findall(r"\d+|[^\W\d_]+", spaced)]


def words_of(header: str) -> list[str]:
    return [skeleton(token) for token in tokens(header) if not token.isdecimal()]


def has_word(header: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words_of(header))


def models_among(names: Sequence[str]) -> list[str]:
    """Those named like language models, if some others are not."""
    models = [name for name in names if has_word(name, MODEL)]
    return models if len(models) < len(names) else []


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def stem(name: str) -> str:
    """What `rater1` and `Rater 2` have in common; empty for a name with no number."""
    return "".join(words_of(name)) if has_digit(name) else ""
