"""The command line. Only `actions` and `output` load the library, so that --help is instant."""
