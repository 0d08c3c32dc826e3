"""calls/files.ts with pandas, or with pyarrow or NumPy where that is faster."""

import os

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from call import answer, clock


def write(frame):
    """Arrow's writer is far faster than `to_csv`."""
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame, preserve_index=False), os.devnull)


def load(path):
    with clock():
        return len(pd.read_csv(path, engine="pyarrow", dtype_backend="pyarrow"))


def csv(path):
    table, text = pyarrow.csv.read_csv(path), pyarrow.BufferOutputStream()
    with clock():
        pyarrow.csv.write_csv(table, text)
    return text.getvalue().to_pybytes().count(b"\n")


def records(path):
    frame = pd.read_csv(path, engine="pyarrow")
    with clock():
        return len(frame.to_dict("records"))


def features(_experiment):
    """Those of cases/series.ts. The averages start differently, and have forgotten it by the end."""
    with clock():
        bars = pd.read_csv("data.csv", engine="pyarrow")
        close, before = bars["close"], bars["close"].shift()
        moves, steps = np.log(close).diff(), close.diff()
        swings, band = moves.rolling(20), close.rolling(14)
        macd = ema(close, span=12) - ema(close, span=26)
        signal = ema(macd, span=9)
        ranges = np.maximum(bars["high"], before) - np.minimum(bars["low"], before)
        columns = [
            *(moves.shift(lag) for lag in range(5)),
            *(swings.mean(), swings.std(), swings.min(), swings.max()),
            ema(close, span=14),
            100 * ema(steps.clip(lower=0), alpha=1 / 14) / ema(steps.abs(), alpha=1 / 14),
            *(macd, signal, macd - signal),
            0.5 + (close - band.mean()) / (4 * band.std(ddof=0)),
            ema(ranges, alpha=1 / 14),
        ]
        built = pd.DataFrame({f"x{at}": column.astype("float32") for at, column in enumerate(columns)})
        labelled = built.assign(time=bars["time"], target=moves.shift(-1)).iloc[33:-1]
    write(labelled)
    return built.iloc[-2].sum()


def ema(values, **decay):
    return values.ewm(**decay, adjust=False).mean()


def autocorrelation(path, lags):
    from statsmodels.tsa.stattools import levinson_durbin

    series = pd.read_csv(path, engine="pyarrow")["close"].to_numpy()
    with clock():
        # These are all the covariances that it takes, and each is one call of BLAS.
        centred = series - series.mean()
        covariances = [centred[lag:] @ centred[: len(centred) - lag] for lag in range(lags + 1)]
        partials = levinson_durbin(np.array(covariances), lags, isacov=True)[2]
    return partials.mean()


def correlate(path, window):
    """One product of matrices for each window, in 32 bits and on all cores."""
    with clock():
        streams = pd.read_csv(path, engine="pyarrow").to_numpy(np.float32)
        found = []
        for end in range(window, len(streams) + 1, window // 8):
            part = streams[end - window : end] - streams[end - window : end].mean(axis=0)
            part /= np.linalg.norm(part, axis=0)
            products = part.T @ part
            leaders, followers = np.divmod(np.flatnonzero(products >= 0.95), len(products))
            pair = leaders[leaders < followers], followers[leaders < followers]
            found.append(np.column_stack([np.full(len(pair[0]), end), *pair, products[pair]]))
        pairs = pd.DataFrame(np.concatenate(found), columns=["end", "leader", "follower", "r"])
    write(pairs)
    return len(pairs)


answer(globals())
