"""Celery and Channels: on Redis if REDIS_URL is set, and otherwise inside the web process."""

from typing import Any

from .redis import REDIS_KEEPALIVE, REDIS_TLS, REDIS_URL
from .security import SECRET_KEY, SECRET_KEY_FALLBACKS

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_USE_SSL = REDIS_TLS
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("cpu", "gpu", "training")}
CELERY_TASK_DEFAULT_QUEUE = "cpu"
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_IGNORE_RESULT = True
# Together these stop a busy worker from holding a second job that an idle one could run.
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# One copy of the models to a worker, and CUDA does not survive fork.
CELERY_WORKER_CONCURRENCY = 1
CELERY_WORKER_POOL_START_METHOD = "spawn"
# A new process loads its models, and on a new machine compiles their kernels, before it reports in.
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 600
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
# A running job needs only the database.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A frozen Redis must not hang a request. worker.recovery sends later what could not be sent.
CELERY_TASK_PUBLISH_RETRY = False

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
CHANNEL_LAYERS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        "max_retries": 0,
        **REDIS_KEEPALIVE,
    }
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            "CONFIG": {
                # The layer waits five seconds at a time; a shorter timeout drops idle sockets.
                "hosts": [{"address": REDIS_URL, "socket_timeout": 15, "max_connections": 2_000, **REDIS_TLS}],
                # All the sockets of one process share this.
                "capacity": 5_000,
                "expiry": 10,
                "symmetric_encryption_keys": [SECRET_KEY, *SECRET_KEY_FALLBACKS],
            },
        }
    }
else:
    # The default of one second would be added to every job.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.01}
    CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
