"""The paper's claims (Spillner, Porzel, Nolte and Malaka, 2023), checked against this run."""
