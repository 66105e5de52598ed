"""Where the answer to "why?" is likely to be written."""

import re

import numpy as np

from ibid_indexer.types import File
from ibid_server.corpus.catalog import column, remembered
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.corpus.decisions import is_decision
from ibid_server.corpus.roles import Role, role_of_file

RECORD, DESIGN_NOTE = 1.0, 0.7
_WHY = re.compile(
    r"\b(why|how come|rationale|motivat(ion|ed)|justif(ies|ication)|trade-?offs?|(what|who) (led|made) us"
    r"|(we|i|was|were|who) decided|(the|which|what|any) decisions?|reasons? (for|behind|to|that|we)"
    r"|reasoning (for|behind)|(the|our|my) reasoning"
    r"|did (we|i) (choose|pick|decide|reject|consider|drop|switch))\b",
    re.IGNORECASE,
)
_DESIGN = re.compile(
    r"(^|[/_ -])(design|architecture|rationale|philosophy|proposals?|post-?mortems?|meetings?|minutes|notes"
    r"|why)([/_ .-]|$)",
    re.IGNORECASE,
)


def asks_why(text: str) -> bool:
    return bool(_WHY.search(text))


@remembered
def likelihoods(corpus: Corpus) -> Scores:
    """For each row."""
    scores: Scores = _file_likelihoods(corpus.snapshot)[corpus.snapshot.file_numbers]
    return scores


def _likelihood(file: File) -> float:
    role = role_of_file(file)
    if role is Role.COMMIT or is_decision(file):
        return RECORD
    is_kept_on_purpose = (
        (file.source and not file.commit) or file.metadata.extracted or _DESIGN.search(file.path)
    )
    return DESIGN_NOTE if role is Role.NOTE and is_kept_on_purpose else 0


_file_likelihoods = column(_likelihood, np.float32)
