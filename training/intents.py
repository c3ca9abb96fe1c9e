"""Trains the classifier of remarks on `remarks/`, and writes its weights. Run: make train"""

import gzip
import random
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer

from devloop_pm.rules.edits import intent
from training.documents import LABELS
from training.train import HERE, fitted, read, table_of

FEWEST_USES, FORMAL = 3, 400


def labelled():
    """With some formal requirements, which few writers of remarks thought of."""
    lines = [line for file in sorted((HERE / "remarks").glob("*.txt")) for line in file.read_text("utf-8").splitlines()]
    formal = [
        sentence.text
        for document in read(HERE / "sentences")
        for sentence, label in zip(document.sentences, document.labels, strict=True)
        if LABELS[label] in "FNK" and len(sentence.text) < 160 and sentence.text[-1] in ".。"
    ]
    return [line.split(" ", 1) for line in lines] + [("add", text) for text in random.Random(1).sample(formal, FORMAL)]


if __name__ == "__main__":
    remarks = labelled()
    rows = [intent.features(text) for _, text in remarks]
    labels = np.array([intent.Intent._fields.index(label) for label, _ in remarks])
    uses, vectorizer = Counter(feature for row in rows for feature in row), DictVectorizer()
    matrix = vectorizer.fit_transform([{key: row[key] for key in row if uses[key] >= FEWEST_USES} for row in rows])
    weights = table_of(vectorizer.feature_names_, fitted(matrix, labels, np.full(len(labels), 0.2), power=0.5))
    Path(intent.__file__).with_name(intent.WEIGHTS).write_bytes(gzip.compress(msgspec.json.encode(weights), mtime=0))
    print(f"{len(remarks):,} remarks, {len(weights):,} features")
