import sys

from subspace_app.command import main

if __name__ == "__main__":
    sys.exit(main())
