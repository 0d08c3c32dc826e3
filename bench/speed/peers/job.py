"""The job that job.ts wrote, and its replay on all cores. Import it before any numeric library."""

import json
import multiprocessing
import os
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor

with open(sys.argv[1], encoding="utf-8") as file:
    JOB = json.load(file)

THREADS = JOB["threads"]
# The libraries read these once, as they load.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = str(THREADS)
warnings.simplefilter("ignore")

import numpy as np
from metrics import two_class_metrics

TRIALS = JOB["trials"]
CLASSES = len(JOB["target"]["classes"])

_parts = np.split(np.fromfile(JOB["folds_file"], np.int32), np.cumsum(JOB["fold_sizes"])[:-1])
FOLDS = list(zip(_parts[::2], _parts[1::2]))
TASKS = [(trial, fold) for fold in range(len(FOLDS)) for trial in range(len(TRIALS))]

# Forked workers neither import the libraries nor read the data again.
_fork = multiprocessing.get_context("fork")
_taken = _fork.Array("b", len(TASKS))


def pool():
    return ProcessPoolExecutor(JOB["processes"], mp_context=_fork)


def check_labels(labels):
    """Fails unless the rows are numbered as Foldwise numbers them."""
    tested = labels[FOLDS[0][1]].reshape(len(FOLDS[0][1]), -1)[:, 0]
    checksum = (np.arange(len(tested)) * tested).sum()
    if not np.isclose(checksum, JOB["label_checksum"], rtol=1e-6):
        sys.exit("the peer's labels are not Foldwise's")


def objective(labels, predictions):
    """Plain NumPy, which skips the input checks of scikit-learn's metrics."""
    name = JOB["objective"]
    if name == "rmse":
        return float(np.sqrt(((labels - predictions) ** 2).mean(axis=0)).mean())
    if predictions.ndim == 1:
        predictions = np.column_stack([1 - predictions, predictions])
    if JOB.get("every_metric"):
        return two_class_metrics(labels, predictions[:, 1])[name]
    if name == "accuracy":
        return float((predictions.argmax(axis=1) == labels).mean())
    of_label = predictions[np.arange(len(labels)), labels].astype(float)
    if name == "brier" and CLASSES == 2:
        return float(((1 - of_label) ** 2).mean())
    if name == "log_loss":
        return float(-np.log(of_label.clip(np.finfo(float).eps)).mean())
    raise ValueError(f"no objective {name}")


def replay(predict, labels):
    """Scores `predict(trial, fold)` for every trial and fold, and prints the outcome."""
    scores = np.empty((len(TRIALS), len(FOLDS)))
    with pool() as workers:
        starts = [len(TASKS) * at // JOB["processes"] for at in range(JOB["processes"])]
        for share in [workers.submit(_work, predict, labels, start) for start in starts]:
            for task, score in share.result():
                scores[task] = score
    errors = scores.std(axis=1, ddof=1) / np.sqrt(len(FOLDS))
    each = [{"mean": m, "standard_error": e} for m, e in zip(scores.mean(axis=1), errors)]
    print(json.dumps({"mean": scores.mean(), "scores": each}))


def _work(predict, labels, start):
    """Workers start on different folds, so that few are prepared twice, and none is left idle."""
    scores = []
    for at in [*range(start, len(TASKS)), *range(start)]:
        with _taken.get_lock():
            if _taken[at]:
                continue
            _taken[at] = True
        trial, fold = TASKS[at]
        predictions = predict(TRIALS[trial], fold)
        scores.append((TASKS[at], objective(labels[FOLDS[fold][1]], predictions)))
    return scores
