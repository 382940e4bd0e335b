import sys

from autograder.cli.record import main

sys.exit(main())
