"""`python -m tilework`. A spawned child cannot import from here, so the code is elsewhere."""

from tilework._command import main

if __name__ == "__main__":
    main()
