"""calls/predict.ts with XGBoost, on the same exported trees. pyarrow reads and writes the files."""

import os
from operator import itemgetter

from absent import absent

absent("pandas", "sklearn")

import numpy as np
import pyarrow
import pyarrow.csv
import xgboost
from call import answer, clock


def load():
    return xgboost.Booster(model_file="model.json")


def read(booster, path):
    names = booster.feature_names
    types = dict.fromkeys(names, pyarrow.float32())
    options = pyarrow.csv.ConvertOptions(include_columns=names, column_types=types)
    return pyarrow.csv.read_csv(path, convert_options=options)


def matrix(table):
    return np.concatenate([batch.to_tensor().to_numpy() for batch in table.to_batches()])


def predict(booster, features):
    return booster.inplace_predict(features, validate_features=False)


def open_model():
    with clock():
        load()


def predict_file(path):
    with clock():
        booster = load()
        second = predict(booster, matrix(read(booster, path)))
    columns = {
        "line": np.arange(2, len(second) + 2),
        "prediction": (second > 0.5).astype(np.int8),
        "probability_0": 1 - second,
        "probability_1": second,
    }
    pyarrow.csv.write_csv(pyarrow.table(columns), os.devnull)
    return second.mean(dtype=float)


def predict_table(path):
    booster = load()
    features = matrix(read(booster, path))
    with clock():
        return predict(booster, features).mean(dtype=float)


def predict_records(path):
    booster = load()
    records, values = read(booster, path).to_pylist(), itemgetter(*booster.feature_names)
    with clock():
        return predict(booster, np.array(list(map(values, records)), np.float32)).mean(dtype=float)


def predict_singly(path):
    booster = load()
    # Threads only slow a single row.
    booster.set_param({"nthread": 1})
    records, values = read(booster, path).to_pylist(), itemgetter(*booster.feature_names)
    with clock():
        each = [predict(booster, np.array([values(record)], np.float32))[0] for record in records]
    return np.mean(each, dtype=float)


answer(globals())
