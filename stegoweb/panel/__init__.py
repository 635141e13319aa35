"""The admin panel: models, pools, jobs, workers and people."""
