"""A SQLite connection whose failures are the store's."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from server.store.base import StoreDown


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.execute = connection.execute  # for use within `transaction`
        self.close = connection.close

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StoreDown(error) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self._connection:
                self.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            raise StoreDown(error) from error
