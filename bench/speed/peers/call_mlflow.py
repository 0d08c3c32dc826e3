"""The writes of calls/study.ts and the queries of calls/store.ts with MLflow's client, on SQLite."""

import json
import os
import random
import sqlite3
import tempfile

os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="1")

from call import answer, clock
from mlflow import MlflowClient
from mlflow.entities import Metric, Param

FILLED = "mlflow.db"
MOST_RESULTS = 50_000


def study(plan):
    """MLflow has no sampler. A trial's parameters and its loss are logged in one batch."""
    with tempfile.TemporaryDirectory(dir=".") as folder, clock():
        client = MlflowClient(f"sqlite:///{folder}/study")
        experiment = client.create_experiment("bench")
        for _ in range(plan["trials"]):
            params = {name: random.uniform(-5, 5) for name in "abcde"}
            run = client.create_run(experiment).info.run_id
            loss = Metric("loss", sum((value - 1) ** 2 for value in params.values()), 0, 0)
            client.log_batch(run, [loss], [Param(name, str(value)) for name, value in params.items()])
            client.set_terminated(run)
        return plan["trials"]


def fill(path):
    """Writes our trials straight into MLflow's tables, which through MLflow would take minutes."""
    with open(path, encoding="utf-8") as file:
        trials = json.load(file)
    experiment = MlflowClient(f"sqlite:///{FILLED}").create_experiment("bench")
    with sqlite3.connect(FILLED) as database:

        def insert(table, **row):
            marks = ", ".join("?" * len(row))
            database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()])

        for trial in trials:
            run = run_id(trial["number"])
            state = {"status": "FINISHED", "lifecycle_stage": "active", "start_time": trial["number"]}
            insert("runs", run_uuid=run, name=run, user_id="", experiment_id=experiment, **state)
            for key, value in trial["params"].items():
                insert("params", run_uuid=run, key=key, value=str(value))
            # Parameters are text to MLflow, so one that is to be compared must be a metric too.
            for key, value in {"loss": trial["value"], "x": trial["params"]["x"]}.items():
                for table in ("metrics", "latest_metrics"):
                    insert(table, run_uuid=run, key=key, value=value, timestamp=0, step=0, is_nan=0)


def run_id(number):
    return f"{number:032x}"


def leaderboard(name, query):
    client = MlflowClient(f"sqlite:///{FILLED}")
    with clock():
        runs = client.search_runs(
            [client.get_experiment_by_name(name).experiment_id],
            "metrics.x > 1 and metrics.loss < 30" if "where" in query else "",
            max_results=query.get("top", MOST_RESULTS),
            order_by=["metrics.loss"],
        )
    return runs[-1].data.metrics["loss"]


def show_trial(_name, number):
    client = MlflowClient(f"sqlite:///{FILLED}")
    with clock():
        client.get_run(run_id(number))


answer(globals())
