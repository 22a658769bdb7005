"""What an index in this process and one behind a server have in common."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from octex import _arrays, _inputs
from octex._answer import Answer
from octex._errors import InvalidInputError, OctexError
from octex._hits import Hits
from octex._request import Request, request

_Self = TypeVar("_Self", bound="Index")

_MAX_K = 2048
_ATTEMPTS_AT_ONE_BUILD = 3


class Index(ABC):
    """An index that follows its live version and its changes. Threads may search it at once."""

    def search(
        self,
        queries: ArrayLike | None = None,
        k: int = 10,
        *,
        ids: _arrays.Ids | None = None,
        where: str | None = None,
        params: Mapping[str, object] | None = None,
        query_params: Mapping[str, Iterable[object]] | None = None,
        select: Sequence[str] | None = None,
        max_distance: float | None = None,
        exclude_self: bool = False,
        allow: _arrays.Ids | None = None,
        deny: _arrays.Ids | None = None,
        recall: float | None = None,
        label: str | None = None,
    ) -> Hits:
        """Finds the k nearest rows to each query.

        Args:
            queries: One vector, or a matrix with one in each row, of any real type and layout.
            k: The hits for each query, up to 2,048.
            ids: Stored ids to take as the queries. Beside `queries` they are the queries' own
                ids, for `exclude_self`.
            where: A predicate on the index's columns, in Spark SQL.
            params: The value of each `:name` in `where`.
            query_params: For a `:name` or `query.name` in `where`, a value for each query.
            select: The columns to return.
            max_distance: Keeps only the hits within it. Under `ip` it is the least product.
            exclude_self: Drops the hit that has its query's id.
            allow: Returns only these ids.
            deny: Never returns these ids.
            recall: The recall to reach, in place of the build's target. 1 is exact search.
            label: Refuses the search unless the index has this label.
        """
        if queries is None and ids is None:
            raise InvalidInputError("give queries, or the ids of stored rows")
        if isinstance(k, bool) or not isinstance(k, int | np.integer) or not 1 <= k <= _MAX_K:
            raise InvalidInputError(f"k must be an integer from 1 to {_MAX_K}, not {k!r}")
        vectors = None if queries is None else _arrays.numbers("queries", queries)
        fields = {
            "where": where,
            "params": params,
            "select": _inputs.names(select),
            "maxDistance": max_distance,
            "excludeSelf": exclude_self,
            "allow": None if allow is None else _arrays.id_column("allow", allow).to_pylist(),
            "deny": None if deny is None else _arrays.id_column("deny", deny).to_pylist(),
            "recall": recall,
            "label": label,
        }
        matrix = None if vectors is None else np.atleast_2d(vectors)
        answer = self._from_one_build(request(matrix, ids, int(k), query_params or {}, fields))
        return Hits(answer, int(k), single=vectors is not None and vectors.ndim == 1)

    @abstractmethod
    def version(self) -> dict[str, Any]:
        """Describes the version being searched, with the fields of a server's `/version`."""

    @abstractmethod
    def close(self) -> None:
        """Frees the index's memory, or the connections to its server."""

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def _split(self, whole: Request) -> list[Request]:
        """Parts that are each within the limits of one call."""

    @abstractmethod
    def _answer(self, part: Request) -> Answer:
        """Makes one call."""

    def _for_each(self, answer: Callable[[int], Answer], parts: int) -> list[Answer]:
        return [answer(number) for number in range(parts)]

    def _from_one_build(self, whole: Request) -> Answer:
        """A search in several parts starts again if a new build goes live between them."""
        parts = self._split(whole)

        def answer(number: int) -> Answer:
            try:
                return self._answer(parts[number])
            except InvalidInputError as error:
                _renumber(error, sum(part.count for part in parts[:number]))
                raise

        for _ in range(_ATTEMPTS_AT_ONE_BUILD):
            answers = self._for_each(answer, len(parts))
            if all(each.source == answers[0].source for each in answers):
                return Answer.concat(answers)
        raise OctexError("the parts of this search keep being answered from different builds")


def _renumber(error: InvalidInputError, first_query: int) -> None:
    """Makes a message about a part of a search count the queries of the whole."""
    message = re.sub(r"^query (\d+)", lambda at: f"query {int(at[1]) + first_query}", str(error))
    error.args = (message,)
