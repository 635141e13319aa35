"""The product's settings, with a data folder of their own and nothing taken from the developer's shell."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("STEGOWEB_") or name in ("DATABASE_URL", "REDIS_URL", "PORT"):
        del os.environ[name]
os.environ["STEGOWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="stegoweb-tests-")
atexit.register(shutil.rmtree, os.environ["STEGOWEB_DATA_DIR"], ignore_errors=True)

from stegoweb.settings import *  # noqa: E402

# A file, as in the product: threads share it, and tests can read its bytes.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
