"""FEVER: check a claim against Wikipedia, with Search, Lookup and Finish."""
