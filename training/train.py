"""Trains the sentence classifier on `sentences/` and `headings/`, and writes its weights. Run: make train"""

import gzip
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from bench import sorting
from devloop.text import classifier
from training.documents import LABELS, documents, sentences

HERE, SMALLEST_WEIGHT = Path(__file__).parent, 6
FOLDS = 4
WORTH = {"interleaved": 6} | dict.fromkeys(
    ("messages", "contrasts", "en-business-systems", "en-tenders", "en-procurement"), 0
)
"""How much a file teaches about neighbours, where that is not 1. Most writers keep like with like more than people
do. Messages and loose lists of requirements have no neighbours."""
STRESSED = ("contrasts", "en-procurement")
"""Files of cases that the others lack. Each of their sentences counts four times."""
AFTER_SUBJECT = (
    ("功能", "模块", "需求", "需求文档", "规则", "流程"),
    (" features", " module", " requirements", " PRD", " rules", " flow"),
)


class Document(NamedTuple):
    sentences: tuple[classifier.Sentence, ...]
    labels: list[int]
    writer: str
    text: str


def read(folder):
    for file in sorted(folder.glob("*.txt")):
        for text in documents(file):
            said, labels = zip(*sentences(text), strict=True)
            yield Document(said, list(map(LABELS.index, labels)), file.stem, text)


def table_of(names, coefficients):
    pairs = zip(names, (classifier.SCALE * coefficients.T).round().astype(int).tolist(), strict=True)
    return {name: own for name, own in pairs if max(map(abs, own)) >= SMALLEST_WEIGHT or name[0] in "^@"}


def fitted(matrix, labels, stress, power=0.25):
    """A feature that tells the labels apart by itself is penalised less, as in NBSVM (Wang and Manning, 2012)."""
    prior = (np.bincount(labels) / len(labels))[:, None]
    uses = np.vstack([(matrix[labels == label] > 0).sum(0).A1 for label in range(len(prior))])
    shares = (uses + 3 * prior) / (uses.sum(0) + 3)
    scale = np.maximum((shares * np.log(shares / prior)).sum(0), 1e-4) ** power
    scale /= np.average(scale, weights=uses.sum(0))
    model = LogisticRegression(fit_intercept=False, max_iter=300, tol=2e-4)
    return model.fit(matrix.multiply(scale).tocsr(), labels, stress).coef_ * scale


def word_weights(corpus):
    """Those from all writers; and for each writer, those from a model that has not seen them."""
    rows = [classifier.features_of(sentence) for document in corpus for sentence in document.sentences]
    labels = np.array([label for document in corpus for label in document.labels])
    writers = np.array([document.writer for document in corpus for _ in document.labels])
    uses, vectorizer = Counter(feature for row in rows for feature in row), DictVectorizer()
    matrix = vectorizer.fit_transform([{key: row[key] for key in row if uses[key] > 1} for row in rows])
    unseen, stress = {}, np.where(np.isin(writers, STRESSED), 4, 1)
    for seen, left in GroupKFold(FOLDS).split(matrix, groups=writers):
        table = table_of(vectorizer.feature_names_, fitted(matrix[seen], labels[seen], stress[seen]))
        unseen |= dict.fromkeys(writers[left], table)
    return table_of(vectorizer.feature_names_, fitted(matrix, labels, stress)), unseen


def heading_weights(folder):
    """A line of its files is a role, a colon, and headings parted by bars."""
    lines = [line for file in sorted(folder.glob("*.txt")) for line in file.read_text("utf-8").splitlines()]
    pairs = [(role, title) for role, titles in (line.split(": ", 1) for line in lines) for title in titles.split(" | ")]
    # A subject stays one with such a word after it, as in "Booking requirements".
    dice, subjects = random.Random(1), [title for role, title in pairs if role == "subject"]
    pairs += [("subject", title + dice.choice(AFTER_SUBJECT[title.isascii()])) for title in subjects[::4]]
    # A cover page's labels end in a colon, which must not be all that marks them.
    pairs += [(role, f"{title}:") for role, title in pairs[::3] if role != "metadata" and len(title) < 20]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([classifier.word_features(title) for _, title in pairs])
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000, tol=1e-5)
    model.fit(matrix, [role for role, _ in pairs])
    return model.classes_.tolist(), table_of(vectorizer.feature_names_, model.coef_)


def neighbour_weights(corpus, unseen):
    """An excerpt of each document is learnt too, since a short brief may open with its requirements."""
    dice, rows, labels, worths = random.Random(1), [], [], []
    for document in corpus:
        classifier.weights().words = unseen[document.writer]
        alone = list(map(classifier.classify, document.sentences))
        start = dice.randrange(len(alone))
        for part in (slice(None), slice(start, start + dice.randint(4, 12))):
            rows += classifier.surroundings(document.sentences[part], alone[part])
            labels += [max(label - LABELS.index("K"), 0) for label in document.labels[part]]
            worths += [WORTH.get(document.writer, 1)] * len(alone[part])
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, labels, worths)
    return model.coef_.round(3).tolist()


def train(corpus):
    """Each model reads those before it, so this replaces the loaded weights. Returns each writer's unseen ones."""
    weights = classifier.weights()
    weights.heading_roles, weights.headings = heading_weights(HERE / "headings")
    words, unseen = word_weights(corpus)
    weights.neighbours = neighbour_weights(corpus, unseen)
    weights.words = words
    return unseen


def cross_validate(corpus, unseen):
    """The whole engine on each document, with word weights that have not seen its writer."""
    found = Counter()
    for document in (document for document in corpus if WORTH.get(document.writer, 1)):
        classifier.weights().words = unseen[document.writer]
        found.update(sorting.outcomes(document.text))
    sorting.report("writers left out of training", found)


if __name__ == "__main__":
    corpus = list(read(HERE / "sentences"))
    unseen = train(corpus)
    stored = msgspec.json.encode(classifier.weights())
    Path(classifier.__file__).with_name(classifier.WEIGHTS).write_bytes(gzip.compress(stored, mtime=0))
    print(
        f"{sum(len(document.labels) for document in corpus):,} sentences, {len(classifier.weights().words):,} features"
    )
    cross_validate(corpus, unseen)
