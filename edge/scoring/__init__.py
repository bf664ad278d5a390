"""From measurements to a result, or to the reasons why there is none."""
