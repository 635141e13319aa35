from django.dispatch import Signal

# Sent once for each job, with `job`, when it has succeeded, failed or been cancelled.
job_ended = Signal()
# Sent about once a minute, for other apps' periodic tidying.
tidying = Signal()
# Sent when the database is migrated and the address has been printed.
server_started = Signal()
