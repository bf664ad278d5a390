"""What a model made from several sites' contributions says about those sites."""

from dataclasses import dataclass

from shared.model_file.results import Score


@dataclass(frozen=True)
class Exposure:
    """What one site's averages give away, as measured on its own rows."""

    membership: float  # the AUC of telling who took part, for someone who holds a person's row; 0.5 is guessing
    nearness: float  # from a real row to the nearest generated one, over the same with that person left out


@dataclass(frozen=True)
class Contributor:
    name: str
    people: dict[str, int]
    data_digest: str
    signer: str  # the key's fingerprint; empty for the combining site's own table
    exposure: Exposure
    model_exposure: Exposure  # of the class averages that an ordinary model of the same people states
    score: Score | None = None  # of the model made of the other sites, on this site's people
    tested: int = 0  # people


@dataclass(frozen=True)
class Combination:
    sites: tuple[Contributor, ...]
    left_out: str | None = None  # if this model was made only to be tested, the site that is to test it
