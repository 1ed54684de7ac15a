"""`python -m fcakg`."""

from fcakg.cli import main

if __name__ == "__main__":
    main()
