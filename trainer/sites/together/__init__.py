"""One model from sites that may not share rows: groups -> averages -> generated rows -> a model -> its test."""
