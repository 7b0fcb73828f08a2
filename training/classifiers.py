"""Fits the classifiers of sentences, of queries and their subjects, and of an assistant's questions."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from benchmarks.harness import parser
from graphmem import inference
from graphmem.extraction.own_words import announcement_in
from graphmem.extraction.vocabulary import load_vocabulary
from graphmem.inference.classifier import CUES_ALONE, cue_value, head_name
from graphmem.inference.embedding import DEFAULT_MODELS, TOPIC_MODELS
from graphmem.inference.onnx_model import OnnxModel
from graphmem.kinds.statements.replacement import ASPECTS
from graphmem.text.chunking import sentences as split
from graphmem.text.cues import cues
from graphmem.text.predicates import PERSONAL, SINGLE_VALUED
from graphmem.text.terms import terms
from training.disposals import disposal_examples
from training.events import event_examples
from training.examples import LANGUAGES, Labelled, labelled
from training.memories import written

FITTED = Path(inference.__file__).with_name("fitted")
ENCODERS = {TOPIC_MODELS[DEFAULT_MODELS["en"]]: ("en",), DEFAULT_MODELS["ko"]: LANGUAGES}
_INVERSE_PENALTY = 12
_VECTOR_SCALE = 1.2
_RARE = 0.1
_ACTS = ("introduces", "refers_back", "resumes", "corrects", "forgets", "worked", "failed")
_DOINGS_WEIGHT = 3
_ACT_WEIGHT = 6
_MOST_SUBJECTS = 6
_COMMON = 0.02
Fit = tuple[Any, Any]


@dataclass(frozen=True)
class Task:
    name: str
    classes: tuple[str, ...]
    flags: Mapping[str, tuple[str, ...]]
    """Each flag, with the classes among which it is learned."""
    examples: list[Labelled]
    reads_vectors: bool = True
    inverse_penalty: float = _INVERSE_PENALTY


def sentences() -> Task:
    kinds: tuple[str, ...] = ("instruction", "preference", "plan", "personal")
    flags = dict.fromkeys([*ASPECTS, "topical", "forbids", "all"], kinds[:1]) | {"ends": kinds}
    flags |= {"passing": ("personal",), "moves": ("plan",)}
    # A false instruction is in every prompt, so they get a second test, against much more ordinary talk.
    flags["rule"] = ("none", *kinds, "talk")
    examples = [each._replace(labels=each.labels | _implied(each.labels)) for each in labelled("sentences")]
    # Thanks may also say that advice worked, so they are no examples of its absence.
    requests = [each for each in labelled("questions") if "phatic" not in each.labels]
    asked = [each._replace(labels=frozenset({"none"})) for each in requests]
    talk = {
        Labelled(sentence, frozenset({"talk"}), memory.language): None
        for memory in written()
        for message in memory.messages
        for sentence in split(message["content"])
        if message["session"]
    }
    return Task("sentences", ("none", *kinds), flags, [*examples, *asked[::2], *list(talk)[::2]])


def acts() -> Task:
    """What a sentence does in the conversation. An announcement is read up to its colon."""
    said = sentences()
    heads = [
        each._replace(text=head, labels=each.labels & {"introduces", "shows", "plays"} | {"talk"})
        for each in said.examples
        if (head := announcement_in(each.text)) != each.text
    ]
    flags = dict.fromkeys(_ACTS, (*said.classes, "talk")) | {"plays": ("shows",)}
    return Task("acts", (), flags, [*said.examples, *heads], reads_vectors=False)


def _implied(labels: frozenset[str]) -> set[str]:
    return {"rule"} if "instruction" in labels else {"shows"} if "introduces" in labels else set()


def asked() -> Task:
    examples = labelled("asked")
    classes = tuple(sorted({label for each in examples for label in each.labels}))
    return Task("asked", classes, {}, examples, reads_vectors=False, inverse_penalty=60)


def changes() -> Task:
    """Ordinary talk is far commoner than any change."""
    talk = [
        each._replace(labels=frozenset({"states"})) for each in sentences().examples if "talk" in each.labels
    ]
    examples = [*labelled("changes"), *talk[::3]]
    return Task(
        "changes",
        ("replaces", "adds", "unsettled", "states"),
        {},
        examples,
        reads_vectors=False,
        inverse_penalty=60,
    )


def events() -> Task:
    classes = ("parted", "died", "gave_birth", "eats_meat", "neither")
    examples = event_examples(sentences().examples)
    return Task("events", classes, {"touches": classes}, examples, reads_vectors=False, inverse_penalty=100)


def disposals() -> Task:
    examples, flags = disposal_examples(sentences().examples), {"touches": ("unmasked",)}
    return Task(
        "disposals", ("gone", "kept", "other"), flags, examples, reads_vectors=False, inverse_penalty=100
    )


def endings() -> Task:
    """A false ending closes a true fact, so they get a second test, against what only sounds like one."""
    examples = [*sentences().examples, *labelled("doings") * _DOINGS_WEIGHT]
    return Task("endings", (), {"ends": ("preference", "plan", "personal")}, examples, reads_vectors=False)


def questions() -> Task:
    classes = ("general", "advice", "recalls", "follow_up")
    flags = dict.fromkeys(["answer", "whole", "earlier", "when", "upcoming", "phatic"], classes)
    return Task("questions", classes, flags, labelled("questions"))


def subjects() -> Task:
    examples = labelled("subjects")
    return Task(
        "subjects", tuple(sorted({label for each in examples for label in each.labels})), {}, examples
    )


def fit(task: Task, *, validate: bool) -> None:
    vocabulary = _vocabulary(task)
    arrays: dict[str, Any] = {"classes": task.classes, "flags": list(task.flags), "vocabulary": vocabulary}
    if task.name == "sentences":
        arrays["terms.instructing"] = _common_terms(task.examples)
    if task.name == "acts":
        arrays["terms.forgetting"] = _forgetting_terms(task.examples)
    if task.name == "questions":
        phatic = [each.text for each in task.examples if "phatic" in each.labels]
        arrays["terms.phatic"] = sorted(set(terms(" ".join(phatic))))
    heads = [(CUES_ALONE, "", task.examples)]
    for encoder, languages in ENCODERS.items() if task.reads_vectors else ():
        for language in languages:
            examples = [each for each in task.examples if each.language == language]
            heads.append((head_name(encoder, language), encoder, examples))
    for head, encoder, examples in heads:
        print(f"{task.name}, {head}: {len(examples)} examples")
        features = _features(examples, vocabulary, encoder)
        weights, bias = _fit_head(
            task, examples, features, len(vocabulary), _validated if validate else _fitted
        )
        arrays[f"{head}.bias"] = bias.astype(np.float32)
        arrays[f"{head}.cues"] = weights[: len(vocabulary)].round(1).astype(np.float16)
        arrays[f"{head}.vector"] = (weights[len(vocabulary) :] * _VECTOR_SCALE).round(2).astype(np.float32)
    FITTED.mkdir(exist_ok=True)
    np.savez_compressed(FITTED / f"{task.name}.npz", **arrays)


def _vocabulary(task: Task) -> list[str]:
    if task.name == "subjects":
        # A subject shows in single words, however rare, that few other subjects have.
        spread = Counter(
            cue for cue, _ in {(c, each.labels) for each in task.examples for c in cues(each.text)}
        )
        return sorted(cue for cue, count in spread.items() if count <= _MOST_SUBJECTS and " " not in cue)
    counts = Counter(cue for each in task.examples for cue in cues(each.text))
    return sorted(cue for cue, count in counts.items() if count > 1)


def _common_terms(examples: Sequence[Labelled]) -> list[str]:
    """Those that frame an instruction or an ending, such as "always", and are tied to no one aspect."""
    common = set()
    for language, label in product(LANGUAGES, ("instruction", "topical", "ends")):
        some = [each for each in examples if each.language == language and label in each.labels]
        some = [each for each in some if ("topical" in each.labels) == (label == "topical")]
        # A favourite topic, such as code, is frequent too.
        least = _COMMON * len(some) * (5 if label == "topical" else 1)
        for term, count in Counter(term for each in some for term in set(terms(each.text))).items():
            aspects = Counter(
                a for each in some if term in terms(each.text) for a in each.labels & {*ASPECTS}
            )
            if count >= least and max(aspects.values(), default=0) < count / 2:
                common.add(term)
    return sorted(common)


def _forgetting_terms(examples: Sequence[Labelled]) -> list[str]:
    """Those that are far commoner in a request to forget than in what people say about themselves."""
    asking, telling = (
        [set(terms(each.text)) for each in examples if label in each.labels]
        for label in ("forgets", "personal")
    )
    usual = Counter(term for each in telling for term in each)
    words = load_vocabulary([])
    attributes = terms(" ".join([*PERSONAL, *SINGLE_VALUED, *words.korean.attributes]).replace("_", " "))
    return sorted(
        term
        for term, count in Counter(term for each in asking for term in each).items()
        if count >= 3
        and term not in attributes
        and count / len(asking) > 5 * (usual[term] + 1) / len(telling)
    )


def _features(examples: Sequence[Labelled], vocabulary: list[str], encoder: str) -> Any:
    columns = {cue: column for column, cue in enumerate(vocabulary)}
    matrix = sparse.lil_matrix((len(examples), len(vocabulary)))
    for row, each in enumerate(examples):
        known = sorted(columns[cue] for cue in cues(each.text) if cue in columns)
        matrix[row, known] = cue_value(len(known))
    if not encoder:
        return matrix.tocsr()
    vectors = np.array(OnnxModel(encoder).documents([each.text for each in examples]))
    return sparse.hstack([matrix, vectors * _VECTOR_SCALE]).tocsr()


def _fit_head(
    task: Task, examples: Sequence[Labelled], features: Any, cue_count: int, run: Callable[..., Fit]
) -> Fit:
    fits = []
    if rows := [row for row, each in enumerate(examples) if each.labels.intersection(task.classes)]:
        classes = np.array([[c in examples[row].labels for c in task.classes].index(True) for row in rows])
        fits.append(
            run(partial(_fit_classes, penalty=task.inverse_penalty), features[rows], classes, task.classes)
        )
    for flag, among in task.flags.items():
        rows = [row for row, each in enumerate(examples) if each.labels.intersection(among)]
        holds = np.array([int(flag in examples[row].labels) for row in rows])
        fit = _fit_act if task.name == "acts" else partial(_fit_flag, cue_count=cue_count)
        fits.append(run(fit, features[rows], holds, ["", flag]))
    print()
    return np.vstack([weights for weights, _ in fits]).T, np.concatenate([bias for _, bias in fits])


def _fit_classes(features: Any, labels: Any, penalty: float) -> Fit:
    model = LogisticRegression(C=penalty, max_iter=1000).fit(features, labels)
    return model.coef_, model.intercept_


def _fit_act(features: Any, holds: Any) -> Fit:
    weight = {1: _ACT_WEIGHT} if holds.mean() < _RARE else None
    model = LogisticRegression(C=30, solver="liblinear", class_weight=weight, random_state=0).fit(
        features, holds
    )
    return model.coef_, model.intercept_


def _fit_flag(features: Any, holds: Any, cue_count: int) -> Fit:
    """Cues are scaled by their naive Bayes log ratios (Wang and Manning 2012), which helps a rare label."""
    inside, outside = (features[holds == side, :cue_count].getnnz(axis=0) + 0.25 for side in (1, 0))
    scale = np.ones(features.shape[1])
    scale[:cue_count] = np.abs(np.log(inside / inside.sum() / (outside / outside.sum())))
    model = LogisticRegression(
        C=_INVERSE_PENALTY,
        solver="liblinear",
        class_weight="balanced" if holds.mean() < _RARE else None,
        random_state=0,
    )
    model.fit(features.multiply(scale).tocsr(), holds)
    return model.coef_ * scale, model.intercept_


def _fitted(fit: Callable[[Any, Any], Fit], features: Any, labels: Any, _names: Sequence[str]) -> Fit:
    return fit(features, labels)


def _validated(fit: Callable[[Any, Any], Fit], features: Any, labels: Any, names: Sequence[str]) -> Fit:
    guessed = np.zeros_like(labels)
    for known, unseen in KFold(5, shuffle=True, random_state=0).split(labels):
        weights, bias = fit(features[known], labels[known])
        logits = features[unseen] @ weights.T + bias
        guessed[unseen] = logits.argmax(axis=1) if len(bias) > 1 else logits[:, 0] > 0
    precision, recall, *_ = precision_recall_fscore_support(labels, guessed, zero_division=0)
    print(*(f" {n} {p:.2f}/{r:.2f}" for n, p, r in zip(names, precision, recall, strict=True) if n), end="")
    return fit(features, labels)


def main() -> None:
    tasks = {
        task.__name__: task
        for task in (sentences, acts, changes, events, disposals, endings, questions, subjects, asked)
    }
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--only", nargs="+", choices=tasks, default=list(tasks))
    arguments.add_argument("--validate", action="store_true", help="also print precision/recall, in 5 folds")
    chosen = arguments.parse_args()
    with threadpool_limits(1):
        for name in chosen.only:
            fit(tasks[name](), validate=chosen.validate)


if __name__ == "__main__":
    main()
