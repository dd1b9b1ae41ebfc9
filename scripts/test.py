"""Set up and run the tests. Any arguments go to pytest."""

import os
import sys

import environment

if __name__ == "__main__":
    environment.prepare({"test", "postgres"} if os.environ.get("PREROLL_TEST_POSTGRES") else {"test"})
    os.chdir(environment.ROOT)
    environment.run(["-m", "pytest", "-n", "auto", *sys.argv[1:]])
