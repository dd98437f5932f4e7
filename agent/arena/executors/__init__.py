"""Runs games in parallel, on local processes or on a Dask cluster."""
