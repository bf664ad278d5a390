"""Which voice is the patient's, and how sure that is."""
