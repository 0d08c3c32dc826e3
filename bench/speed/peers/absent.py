"""Spares a peer the import of libraries that it would load only because they are installed."""

import sys


def absent(*names):
    class Finder:
        @staticmethod
        def find_spec(name, *_):
            if name in names:
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, Finder)
