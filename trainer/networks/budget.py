"""How large the networks are and how long they train. It follows from the number of people alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    hidden: int
    latent: int
    batch: int
    steps: int
    stack: int  # how many of Algorithm 1's DNNs train at once

    @staticmethod
    def for_people(people: int) -> "Budget":
        if people < 150:
            return Budget(hidden=32, latent=8, batch=32, steps=150, stack=50)
        if people < 1000:
            return Budget(hidden=64, latent=16, batch=64, steps=400, stack=8)
        return Budget(hidden=128, latent=24, batch=128, steps=1500, stack=4)
