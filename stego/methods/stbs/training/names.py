"""Capitals for an STBS model, also when its corpus has lost them.

The bundled character model knows which of its words are names. A classifier learns from those what company a name
keeps in the corpus at hand ("director ...", "... 's", seldom "a ..."), and so finds the names that are new.
"""

from collections import Counter, defaultdict
from itertools import chain

from stego.formats.v2.text import fold
from stego.methods import capitals as shown
from stego.store import registry

TEACHER = "gutenberg"
CASED_SHARE = 0.01  # of words with a capital, below which a corpus is taken to be in small letters
FEWEST_EXAMPLES = 50  # of known names in the corpus: with fewer it is small, or in another language
COMMON_WORDS = 400
# How sure the classifier must be, for a word that the character model knows as a name, lacks, or knows as a plain word.
SURE_OF_NAME, SURE_OF_STRANGER, SURE_OF_PLAIN = 0.33, 0.42, 0.72


def capitals(paragraphs: list[list[str]]) -> list[str]:
    """The usual forms of the words that have any."""
    stream = list(chain.from_iterable(paragraphs))
    if sum(not word.islower() and word[0].isalpha() for word in stream) >= CASED_SHARE * len(stream):
        return shown.learn(paragraphs)
    teacher = registry.load_model(TEACHER).file
    return restored(stream, {word.rstrip(".") for word in teacher.lines("words")}, teacher.lines("capitals"))


def restored(stream: list[str], known: set[str], forms: list[str]) -> list[str]:
    """`known` holds folded words, and `forms` the spelling of those among them that have a capital."""
    spellings = {fold(form): form for form in forms if form[0].isalpha()}
    stems = [word.removesuffix("'s") for word in stream]
    company = _company(stream, stems)
    if len(company.keys() & spellings.keys()) < FEWEST_EXAMPLES:
        return []
    likelihoods = _name_likelihoods(company, known, set(spellings))
    # Names come in pairs, so a second round also sees whether a word's neighbours are names.
    for left, right in zip(stems, stems[1:], strict=False):
        if left in company and right in company:
            company[left]["> name"] += likelihoods[right] > 0.5
            company[right]["< name"] += likelihoods[left] > 0.5
    names = {
        word: spellings.get(word, word.capitalize())
        for word, likelihood in _name_likelihoods(company, known, set(spellings)).items()
        if likelihood > (SURE_OF_NAME if word in spellings else SURE_OF_PLAIN if word in known else SURE_OF_STRANGER)
        and (word in spellings or set(word) & set("aeiouy"))  # "tv" is better left than made "Tv"
    }
    names |= {word: form for word, form in spellings.items() if word.partition("'")[0] == "i"}
    return sorted(
        names[stem] + word[len(stem) :] for word, stem in set(zip(stream, stems, strict=True)) if stem in names
    )


def _company(stream: list[str], stems: list[str]) -> dict[str, Counter[str]]:
    """For each plain run of letters, how often it stands beside each of the common words."""
    common = {word for word, _ in Counter(stream).most_common(COMMON_WORDS)}
    neighbours = [word if word in common else "rare" for word in stream]
    company: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for side, others in (("<", [".", *neighbours]), (">", neighbours[1:])):
        for (stem, other), count in Counter(zip(stems, others, strict=False)).items():
            if stem.isalpha():
                company[stem][f"{side} {other}"] = count
    for word, count in Counter(stream).items():
        if word.endswith("'s") and word[:-2] in company:
            company[word[:-2]]["'s"] = count
    return dict(company)


def _name_likelihoods(company: dict[str, Counter[str]], known: set[str], names: set[str]) -> dict[str, float]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows = []
    for word, counts in company.items():
        total = counts.total()
        endings = {f"-{word[-size:]}": 0.15 for size in (1, 2, 3)}
        rows.append({key: (count / total) ** 0.5 for key, count in counts.items()} | endings)
    features = DictVectorizer().fit_transform(rows)
    examples = [at for at, word in enumerate(company) if word in known]
    is_name = [word in names for word in company if word in known]
    classifier = LogisticRegression(C=3, max_iter=500, class_weight={False: 1, True: 3}).fit(
        features[examples], is_name
    )
    return dict(zip(company, classifier.predict_proba(features)[:, 1].tolist(), strict=True))
