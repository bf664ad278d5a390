"""How a study's headline figures are written: macro-F1 in points, or RMSE in the score's own units."""

import math
from dataclasses import dataclass

from shared.model_file import Figure
from trainer.study.scores import Difference
from trainer.study.summary import Findings, TargetSummary


@dataclass(frozen=True)
class Scale:
    name: str = "macro-F1"
    factor: float = 100
    decimals: int = 1
    lower_is_better: bool = False

    @staticmethod
    def of(summary: Findings) -> "Scale":
        return Scale.for_rmse(summary.rmse) if isinstance(summary, TargetSummary) else POINTS

    @staticmethod
    def for_rmse(rmse: float) -> "Scale":
        return Scale("RMSE", 1, max(0, 2 - math.floor(math.log10(rmse or 1))), lower_is_better=True)

    @property
    def heading(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def number(self, value: float, sign: str = "") -> str:
        return f"{self.factor * value:{sign}.{self.decimals}f}"

    def span(self, interval: tuple[float, float], sign: str = "") -> str:
        return " to ".join(self.number(end, sign) for end in interval)

    def figure(self, found: Figure) -> str:
        return f"{self.number(found.value)} ({self.span(found.interval)})"

    def gap(self, found: Difference) -> str:
        return f"{self.number(found.difference, '+')} ({self.span(found.interval, '+')})"

    def verdict(self, found: Difference, better: str, worse: str, unclear: str) -> str:
        above, below = (worse, better) if self.lower_is_better else (better, worse)
        return above if found.interval[0] > 0 else below if found.interval[1] < 0 else unclear


POINTS = Scale()
AREA = Scale("AUC", 1, 2)
