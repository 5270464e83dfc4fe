"""Query-guided support: filter, rank, select, bind and compose, at every step."""
