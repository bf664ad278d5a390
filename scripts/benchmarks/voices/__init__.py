"""Who is speaking, and who is the patient: a seeded benchmark of made-up talks, and real ones apart."""
