#!/usr/bin/env python
from stegoweb.serve import manage

if __name__ == "__main__":
    manage()
