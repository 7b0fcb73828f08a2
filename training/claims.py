"""Fits the checker of the rules' claims, and prints its cross-validated scores.

It also lists the claims that the rules now make of these messages, and that have no verdict yet.
"""

import random
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.harness import parser
from graphmem.extraction.checking import DOUBTFUL, cues_in
from graphmem.extraction.english.spelling import in_first_person
from graphmem.extraction.findings import Reading
from graphmem.extraction.gliner_tier import import_gliner
from graphmem.extraction.records import Claim, Utterance
from graphmem.extraction.spacy_tier import SpacyExtractor
from graphmem.extraction.vocabulary import load_vocabulary
from graphmem.inference.classifier import CUES_ALONE, cue_value
from graphmem.knowledge.phrasing import phrase
from training.classifiers import FITTED
from training.examples import DATA

SAID_AT = datetime(2025, 6, 18, 12, tzinfo=UTC)
VERDICTS = {"+": "true", "-": "false", "~": "passing"}
_INVERSE_PENALTY = 12
_NLI = "cross-encoder/nli-deberta-v3-small"


def wording(claim: Claim) -> str:
    return "|".join([claim.subject, claim.predicate, claim.object, claim.stance]).removesuffix("|assert")


def judged() -> dict[str, dict[str, str]]:
    """For each message, the verdict on each claim."""
    found: dict[str, dict[str, str]] = {}
    for path in sorted((DATA / "claims").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if not line.startswith("\t"):
                verdicts = found.setdefault(line, {})
            else:
                verdicts[line[3:]] = VERDICTS[line[1]]
    return found


def readings(texts: list[str]) -> Iterator[tuple[str, Reading]]:
    said = [Utterance(id="", text=text, at=SAID_AT, session="chat") for text in texts]
    for text, found in zip(texts, SpacyExtractor().findings(said), strict=True):
        yield from ((text, reading._replace(cues=cues_in(text, reading))) for reading in found.readings)


def fit(read: list[Reading], verdicts: Any, messages: list[str]) -> Any:
    """Returns the doubt about each claim, from a model that has not seen its message."""
    vocabulary = sorted(cue for cue, n in Counter(cue for each in read for cue in each.cues).items() if n > 1)
    columns = {cue: column for column, cue in enumerate(vocabulary)}
    matrix = sparse.lil_matrix((len(read), len(vocabulary)))
    for row, each in enumerate(read):
        known = sorted(columns[cue] for cue in each.cues if cue in columns)
        matrix[row, known] = cue_value(len(known))
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000).fit(matrix.tocsr(), verdicts)
    unseen = cross_val_predict(
        model, matrix.tocsr(), verdicts, groups=messages, cv=GroupKFold(5), method="predict_proba"
    )
    doubt, right = unseen[:, list(model.classes_).index("false")], verdicts != "false"
    print(f"{len(read)} claims, of which {right.mean():.3f} are true")
    for level in sorted({0.2, 0.3, 0.5, DOUBTFUL}):
        kept = doubt <= level
        print(f"doubt up to {level}: {right[kept].mean():.3f} are true; {kept[right].mean():.3f} of the true")
    weights = {f"{CUES_ALONE}.bias": model.intercept_, f"{CUES_ALONE}.cues": model.coef_.T.round(2)}
    arrays: dict[str, Any] = {name: value.astype(np.float16) for name, value in weights.items()}
    arrays |= {"classes": model.classes_, "flags": [], "vocabulary": vocabulary}
    np.savez_compressed(FITTED / "claims.npz", **arrays)
    return doubt


def compare_with_entailment(read: list[Reading], is_false: Any, doubt: Any) -> None:
    """Would a cross-encoder that reads each English claim against its sentence be worth its time?"""
    # That mends what DeBERTa needs of torch.
    import_gliner()
    from sentence_transformers import CrossEncoder

    rows = random.Random(0).sample(
        [row for row, each in enumerate(read) if each.sentence.isascii() and each.claim.stance != "end"], 600
    )
    claims = [read[row].claim for row in rows]
    facts = [phrase(c.subject, c.predicate, c.object, c.stance == "deny") for c in claims]
    own = [in_first_person(f"{fact}.", load_vocabulary([]).english) for fact in facts]
    model, start = CrossEncoder(_NLI), time.process_time()
    shares = model.predict(
        [(read[row].sentence, fact) for row, fact in zip(rows, own, strict=True)], apply_softmax=True
    )
    print(f"{_NLI}: {(time.process_time() - start) / len(rows) * 1000:.0f} ms of processor time a claim")
    scores = logit(np.column_stack([doubt[rows], 1 - np.array(shares)[:, 1]]).clip(1e-4, 1 - 1e-4))
    both = cross_val_predict(LogisticRegression(), scores, is_false[rows], method="decision_function")
    for name, score in (("checker", scores[:, 0]), ("entailment", scores[:, 1]), ("both", both)):
        print(f"{name}: area under the ROC curve {roc_auc_score(is_false[rows], score):.3f}")


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--nli", action="store_true", help=f"also compare it with {_NLI}")
    chosen, known = arguments.parse_args(), judged()
    rows = []
    for text, reading in readings(list(known)):
        if verdict := known[text].get(wording(reading.claim)):
            rows.append((reading, verdict, text))
        else:
            print(f"No verdict: {wording(reading.claim)}  in  {text}")
    read, verdicts, messages = map(list, zip(*rows, strict=True))
    doubt = fit(read, np.array(verdicts), messages)
    if chosen.nli:
        compare_with_entailment(read, np.array(verdicts) == "false", doubt)


if __name__ == "__main__":
    main()
