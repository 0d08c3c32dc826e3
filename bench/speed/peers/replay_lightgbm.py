"""Replays boosting with `lightgbm.train`, on data sets that are binned once for each fold."""

from job import CLASSES, FOLDS, JOB, THREADS, replay

from functools import cache

from absent import absent

absent("sklearn")

import examples
import lightgbm

X, Y, IS_CATEGORY = examples.load()

FIXED = {
    "objective": {0: "regression", 2: "binary"}.get(CLASSES, "multiclass"),
    "num_class": CLASSES if CLASSES > 2 else 1,
    "boost_from_average": CLASSES <= 2,
    "max_cat_to_onehot": 256,
    "min_data_in_leaf": 0,
    "bagging_freq": 1,
    "metric": "none",
    "num_threads": THREADS,
    "seed": JOB["seed"],
    "verbosity": -1,
}

# With many classes, LightGBM's hessian is p(1 - p) times K / (K - 1), and XGBoost's times 2.
HESSIAN_RATIO = CLASSES / (CLASSES - 1) / 2 if CLASSES > 2 else 1
# LightGBM sets aside a histogram for every leaf that it may grow, and should not pay for idle ones.
ROWS_PER_LEAF = 32


@cache
def matrices(fold):
    train, test = FOLDS[fold]
    categories = [at for at, is_category in enumerate(IS_CATEGORY) if is_category]
    dataset = lightgbm.Dataset(X[train], Y[train], categorical_feature=categories, params=FIXED)
    return dataset.construct(), X[test]


def predict(trial, fold):
    train, test = matrices(fold)
    params = {**FIXED, **trial["model"]}
    for name in ("learning_rate", "reg_lambda", "min_child_weight"):
        params[name] *= HESSIAN_RATIO
    params["num_leaves"] = min(2 ** params["max_depth"], train.num_data() // ROWS_PER_LEAF)
    rounds = params.pop("n_estimators")
    # Otherwise the model is turned into text and read back.
    booster = lightgbm.train(params, train, rounds, keep_training_booster=True)
    return booster.predict(test, num_threads=THREADS)


replay(predict, Y)
