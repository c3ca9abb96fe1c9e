"""Trains the sentence classifier on `sentences/` and `headings/`, and writes its weights. Run: make train"""

import gzip
import random
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from devloop.text import classifier
from training.documents import LABELS, documents, sentences

HERE, SMALLEST_WEIGHT = Path(__file__).parent, 6
WORTH = {"interleaved": 6, "messages": 0, "en-business-systems": 0, "en-tenders": 0}
"""How much a file teaches about neighbours, where that is not 1. Most writers keep like with like more than people
do. Messages and loose lists of requirements have no neighbours."""


class Document(NamedTuple):
    sentences: tuple[classifier.Sentence, ...]
    labels: list[int]
    worth: int


def read(folder):
    for file in sorted(folder.glob("*.txt")):
        for text in documents(file):
            said, labels = zip(*sentences(text), strict=True)
            yield Document(said, list(map(LABELS.index, labels)), WORTH.get(file.stem, 1))


def weighted(sentence):
    own, share, around = classifier.features_of(sentence)
    return dict.fromkeys(own, share) | dict.fromkeys(around, 1)


def fitted(rows, labels, inverse_penalty, fewest_uses):
    """The weights, the model, and the rows as it takes them."""
    uses = Counter(feature for row in rows for feature in row)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{key: row[key] for key in row if uses[key] >= fewest_uses} for row in rows])
    model = LogisticRegression(C=inverse_penalty, fit_intercept=False, max_iter=1000).fit(matrix, labels)
    pairs = zip(vectorizer.feature_names_, (classifier.SCALE * model.coef_.T).round().astype(int).tolist(), strict=True)
    return {name: own for name, own in pairs if max(map(abs, own)) >= SMALLEST_WEIGHT or name[0] in "^@"}, model, matrix


def word_weights(corpus):
    """With each sentence's chances by a model that has not seen its document."""
    rows = [weighted(sentence) for document in corpus for sentence in document.sentences]
    labels = [label for document in corpus for label in document.labels]
    groups = [place for place, document in enumerate(corpus) for _ in document.labels]
    weights, model, matrix = fitted(rows, labels, inverse_penalty=2, fewest_uses=2)
    unseen = cross_val_predict(model, matrix, labels, groups=groups, cv=GroupKFold(5), method="predict_proba")
    return weights, (classifier.Chances(*row) for row in unseen.tolist())


def heading_weights(folder):
    """A line of its files is a role, a colon, and headings parted by bars."""
    lines = [line for file in sorted(folder.glob("*.txt")) for line in file.read_text("utf-8").splitlines()]
    pairs = [(role, title) for role, titles in (line.split(": ", 1) for line in lines) for title in titles.split(" | ")]
    features = (classifier.features_of(classifier.Sentence(title)) for _, title in pairs)
    rows = [dict.fromkeys(own, share) for own, share, _ in features]
    weights, model, _ = fitted(rows, [role for role, _ in pairs], inverse_penalty=3, fewest_uses=1)
    return model.classes_.tolist(), weights


def neighbour_weights(corpus, chances):
    """An excerpt of each document is learnt too, since a short brief may open with its requirements."""
    dice, rows, labels, worths = random.Random(1), [], [], []
    for document in corpus:
        alone = list(islice(chances, len(document.sentences)))
        start = dice.randrange(len(alone))
        for part in (slice(None), slice(start, start + dice.randint(4, 12))):
            rows += classifier.surroundings(document.sentences[part], alone[part])
            labels += [max(label - LABELS.index("K"), 0) for label in document.labels[part]]
            worths += [document.worth] * len(alone[part])
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, labels, worths)
    return model.coef_.round(3).tolist()


if __name__ == "__main__":
    corpus = list(read(HERE / "sentences"))
    words, chances = word_weights(corpus)
    weights = classifier.Weights(words, neighbour_weights(corpus, chances), *heading_weights(HERE / "headings"))
    stored = msgspec.json.encode(weights)
    Path(classifier.__file__).with_name(classifier.WEIGHTS).write_bytes(gzip.compress(stored, mtime=0))
    print(f"{sum(len(document.labels) for document in corpus):,} sentences, {len(words):,} features")
