"""Django's settings, one module to a topic. docs/deploy.md lists the environment variables that they read."""

from .accounts import *
from .apps import *
from .database import *
from .environment import *
from .limits import *
from .logs import *
from .queue import *
from .redis import *
from .second_factor import *
from .security import *
from .sso import *
