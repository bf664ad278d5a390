"""Create, revise, recover and forget interviews. Nothing else writes to an interview's folder."""
