"""Trains the sentence classifier on `sentences/`, and writes its weights. Run: make train"""

import gzip
import json
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from devloop.text import classifier
from training.documents import LABELS, documents, sentences

FEWEST_USES, INVERSE_PENALTY, SMALLEST_WEIGHT = 2, 4, 4


def weighted(sentence):
    features = classifier.features_of(sentence.text, sentence.heading, is_item=sentence.is_item)
    return dict.fromkeys(features.own, features.own_weight) | dict.fromkeys(features.around, 1)


def trained(labelled):
    rows = list(map(weighted, labelled))
    uses = Counter(feature for row in rows for feature in row)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{key: row[key] for key in row if uses[key] >= FEWEST_USES} for row in rows])
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
    model.fit(matrix, [LABELS.index(sentence.label) for sentence in labelled])
    columns = (classifier.SCALE * model.coef_.T).round().astype(int).tolist()
    pairs = zip(vectorizer.feature_names_, columns, strict=True)
    return {name: own for name, own in pairs if max(map(abs, own)) >= SMALLEST_WEIGHT or name in ("^", "@any")}


if __name__ == "__main__":
    labelled = [sentence for text in documents(Path(__file__).parent / "sentences") for sentence in sentences(text)]
    weights = trained(labelled)
    stored = json.dumps(weights, ensure_ascii=False, separators=(",", ":")).encode()
    Path(classifier.__file__).with_name(classifier.WEIGHTS).write_bytes(gzip.compress(stored, mtime=0))
    print(f"{len(labelled):,} sentences, {len(weights):,} features")
