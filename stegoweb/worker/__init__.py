"""The worker: it claims jobs, does their work, and takes back those whose worker was lost."""
