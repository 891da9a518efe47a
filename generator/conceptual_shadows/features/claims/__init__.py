"""The paper's claims, for whichever of its two models a report uses."""
