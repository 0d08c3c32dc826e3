"""calls/study.ts and the queries of calls/store.ts with Optuna. The option names its storage."""

import json
import sqlite3
import tempfile
import warnings

import optuna
from call import OPTIONS, answer, clock
from optuna.distributions import FloatDistribution, distribution_to_json
from optuna.storages.journal import JournalFileBackend, JournalStorage

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore")

RANGE = FloatDistribution(-5, 5)
FILLED = "optuna.db"
STORAGES = {
    "memory": lambda path: None,
    "sqlite": lambda path: f"sqlite:///{path}",
    "journal": lambda path: JournalStorage(JournalFileBackend(path)),
}


def bowl(trial):
    return sum((trial.suggest_float(name, -5, 5) - 1) ** 2 for name in "abcde")


def study(plan):
    samplers = {"auto": optuna.samplers.TPESampler, "random": optuna.samplers.RandomSampler}
    with tempfile.TemporaryDirectory(dir=".") as folder, clock():
        storage = STORAGES[OPTIONS[0]](f"{folder}/study")
        own = optuna.create_study(storage=storage, sampler=samplers[plan["sampler"]](seed=1))
        if "parallel" in plan:
            own.optimize(bowl, n_trials=plan["trials"], n_jobs=plan["parallel"])
        else:
            for _ in range(plan["trials"]):
                trial = own.ask()
                own.tell(trial, bowl(trial))
        return len(own.get_trials(deepcopy=False))


def fill(path):
    """Writes our trials straight into Optuna's tables, which through Optuna would take minutes."""
    with open(path, encoding="utf-8") as file:
        trials = json.load(file)
    optuna.create_study(storage=f"sqlite:///{FILLED}", study_name="bench")
    distribution = distribution_to_json(RANGE)
    with sqlite3.connect(FILLED) as database:
        for trial in trials:
            row = "INSERT INTO trials VALUES (NULL, ?, 1, 'COMPLETE', datetime(), datetime())"
            key = database.execute(row, [trial["number"]]).lastrowid
            row = "INSERT INTO trial_values VALUES (NULL, ?, 0, ?, 'FINITE')"
            database.execute(row, [key, trial["value"]])
            row = "INSERT INTO trial_params VALUES (NULL, ?, ?, ?, ?)"
            database.executemany(row, [[key, *param, distribution] for param in trial["params"].items()])


def opened(name):
    return optuna.load_study(storage=f"sqlite:///{FILLED}", study_name=name)


def leaderboard(name, query):
    """Optuna can rank only by reading every trial."""
    own = opened(name)
    with clock():
        trials = own.get_trials(deepcopy=False)
        if "where" in query:
            trials = [trial for trial in trials if trial.params["x"] > 1 and trial.value < 30]
        return sorted(trials, key=lambda trial: trial.value)[: query.get("top")][-1].value


def show_trial(name, number):
    storage = optuna.storages.RDBStorage(f"sqlite:///{FILLED}")
    with clock():
        key = storage.get_study_id_from_name(name)
        storage.get_trial(storage.get_trial_id_from_study_id_trial_number(key, number))


def importance(name):
    """PED-ANOVA is the fastest of its evaluators."""
    own = opened(name)
    with clock():
        evaluator = optuna.importance.PedAnovaImportanceEvaluator()
        optuna.importance.get_param_importances(own, evaluator=evaluator)


answer(globals())
