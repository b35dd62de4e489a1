"""Whether the text states that an event happened, as LitBank defines it (Sims et al. 2019)."""
